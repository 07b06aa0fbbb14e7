# The manual as a site. scripts/site.sh installs the tools, and builds it in build/site.
site_name: Squall
site_dir: build/site
use_directory_urls: false
strict: true
validation: {omitted_files: warn, absolute_links: warn, unrecognized_links: warn, anchors: warn}
hooks: [scripts/site/hooks.py]
watch: [README.md, CHANGELOG.md, common, scripts/site]
theme:
  name: material
  font: false
  features: [content.code.copy, navigation.footer, search.highlight]
extra: {generator: false}
extra_css: [site.css]
plugins:
  - search: {separator: '[\s\-,:;.()<>&*\[\]]+'}
markdown_extensions:
  - tables
  - toc: {permalink: true, toc_depth: 3}
  - pymdownx.superfences
not_in_nav: /files/
nav:
  - Start: index.md
  - Set up and build: clusters.md
  - Run:
      - jobs.md
      - weather.md
      - scheme.md
      - studies.md
      - accuracy.md
      - storm.md
      - parcels.md
      - storm-scheme.md
      - storm-ice.md
      - storm-accuracy.md
      - squaresum-spmv.md
      - reports.md
      - halos.md
      - files.md
  - Benchmark and accept:
      - suite.md
      - hpcg.md
      - analysis.md
      - acceptance.md
      - contracts.md
      - sign-off.md
      - judging.md
  - Performance:
      - performance.md
      - kernels/weather-cpu.md
      - kernels/weather-gpu.md
      - kernels/storm.md
      - kernels/sums.md
      - kernels/spmv.md
      - kernels/gauss-seidel.md
  - Write programs:
      - library.md
      - parallel.md
      - simulation.md
      - particles.md
      - headers.md
      - porting.md
      - extending.md
      - programs.md
      - development.md
  # The hook fills in these two.
  - Reference: []
  - Course: []
  - CHANGELOG.md
