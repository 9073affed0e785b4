"""A Playwright page object for the dashboard."""

import re
import time

from playwright.sync_api import expect

# A plot is a canvas, so its points come from the options that React passed to ECharts.
READ_CHART_SCRIPT = """chart => {
    const getTexts = nodes => [...nodes].map(node => node.textContent.trim());
    if (chart.querySelector('[role=alert]')) return chart.innerText;
    if (/No results were returned|No data/.test(chart.innerText)) return [];
    const headers = chart.querySelectorAll('.header-line');
    if (headers.length) return [getTexts(headers)];
    const rows = [...chart.querySelectorAll('tbody tr')]
        .filter(row => row.checkVisibility({visibilityProperty: true}));
    if (rows.length) return rows.map(row => getTexts(row.cells));
    const plot = chart.querySelector('[_echarts_instance_]');
    if (!plot?.querySelector('canvas')) return null;
    let fiber = plot[Object.keys(plot).find(key => key.startsWith('__reactFiber'))];
    while (!fiber.memoizedProps?.echartOptions) fiber = fiber.return;
    const {series, yAxis} = fiber.memoizedProps.echartOptions;
    const points = series.flatMap(({name, data}) => data.map(point => {
        const pair = [...(point.value ?? point)];
        return [name, ...(yAxis.type === 'category' ? pair.reverse() : pair)];
    }));
    return points.filter(point => point[2] !== null)
        .map(([name, x, y]) => [name, String(x).trim(), y]);
}"""
TIMEOUT_SECONDS = 60


class DashboardPage:
    def __init__(self, browser, superset):
        self.url, self.errors = superset.url, []
        self.page = page = browser.new_page(
            viewport={"width": 1500, "height": 1600}, service_workers="block"
        )
        page.set_default_timeout(TIMEOUT_SECONDS * 1000)
        page.route(lambda url: not url.startswith(self.url), self._block_request)
        page.on("pageerror", lambda error: self.errors.append(str(error)))
        page.on(
            "response", lambda response: response.status >= 400 and self.errors.append(response.url)
        )
        form = page.request.get(f"{self.url}/login/", timeout=300_000).text()
        token = re.search(r'id="csrf_token"[^>]*value="([^"]+)"', form)[1]
        credentials = {"username": "admin", "password": superset.password, "csrf_token": token}
        assert "welcome" in page.request.post(f"{self.url}/login/", form=credentials).url

    def _block_request(self, route):
        self.errors.append(route.request.url)
        route.abort()

    def open_dashboard(self):
        self.page.goto(f"{self.url}/superset/dashboard/surveys/")
        self.page.locator(".header-line").wait_for()

    def select_filter(self, column, value, dependent_values=()):
        """Set the filter on `column`, and wait until dependent filters show `dependent_values`."""
        self.page.locator(f"#NATIVE_FILTER-{column}").click(force=True)
        self.page.locator(".ant-select-item-option:visible", has_text=value).click()
        for expected_value in [value, *dependent_values]:
            expect(
                self.page.locator(".ant-select-selection-item", has_text=expected_value)
            ).to_be_visible(timeout=TIMEOUT_SECONDS * 1000)
        self.page.get_by_role("button", name="Apply filters").click()

    def open_tab(self, tab):
        self.page.get_by_role("tab", name=tab).click()

    def save_screenshot(self, path):
        self.page.mouse.move(0, 0)
        # Wait for the plots' animation to finish.
        self.page.wait_for_timeout(1200)
        self.page.screenshot(path=path)

    def wait_for_chart(self, title, is_expected):
        """Return a chart's rows once they satisfy `is_expected`, or after TIMEOUT_SECONDS."""
        chart = self.page.locator(f'[data-test-chart-name="{title}"]')
        deadline = time.monotonic() + TIMEOUT_SECONDS
        while (
            not is_expected(rows := chart.evaluate(READ_CHART_SCRIPT))
            and time.monotonic() < deadline
        ):
            self.page.wait_for_timeout(250)
        return rows
