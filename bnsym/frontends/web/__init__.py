"""bnsym in a browser: `bnsym web` builds the site from `client`, and a worker on it runs `page`."""
