"""Charts as plain SVG (`plots` and `trends`, on a `canvas`), and their figures as `csv_files`."""
