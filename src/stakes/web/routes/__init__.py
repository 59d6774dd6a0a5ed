"""A router for each part of the site. Those under `/api` are public, and described by OpenAPI."""
