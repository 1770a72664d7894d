name: sqleval
version: 0.3.0
config-version: 2
require-dbt-version: [">=1.10.8", "<2.0.0"]
macro-paths: [macros]
