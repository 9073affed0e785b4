import pytest

from ssr_ingest.config.project import find_project_directory
from ssr_ingest.errors import SsrError


def create_project(directory):
    directory.mkdir(parents=True, exist_ok=True)
    (directory / "dbt_project.yml").touch()
    return directory


def test_wheel_project_takes_precedence_over_an_enclosing_dbt_project(tmp_path):
    site_packages = create_project(tmp_path) / ".venv" / "site-packages"
    wheel_project = create_project(site_packages / "ssr_project")
    assert find_project_directory(site_packages / "ssr_ingest") == wheel_project


@pytest.mark.parametrize("package_path", ["ingest/ssr_ingest", "src/python/ingest/ssr_ingest"])
def test_checkout_is_the_nearest_ancestor_with_a_project_file(tmp_path, package_path):
    checkout = create_project(create_project(tmp_path) / "checkout")
    assert find_project_directory(checkout / package_path) == checkout


def test_missing_project_file_error_names_the_directories_searched(tmp_path):
    (tmp_path / "ssr_project").mkdir()
    with pytest.raises(SsrError, match=r"dbt_project\.yml is not in .*ssr_project.*ssr_ingest"):
        find_project_directory(tmp_path / "ssr_ingest")
