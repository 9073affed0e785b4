"""The Apache Superset dashboard: `dashboard.yml` over the queries in `datasets/`."""
