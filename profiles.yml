ssr_warehouse:
  target: home
  outputs:
    home:
      type: duckdb
      path: "{{ env_var('SSR_HOME', 'warehouse') }}/warehouse.duckdb"
      threads: 2
      config_options:
        autoinstall_known_extensions: false
        # Past this DuckDB spills to disk beside the database.
        memory_limit: "{{ env_var('SSR_MEMORY_LIMIT', '1GB') }}"
