"""Input pipelines, the fitting loop, and the runs that train taggers and parsers."""
