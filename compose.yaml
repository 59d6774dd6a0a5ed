# Stakes behind Caddy, which gets and renews the certificate:
#     DOMAIN=play.example.org docker compose up --detach
services:
  stakes:
    build: .
    restart: unless-stopped
    init: true
    environment:
      STAKES_PUBLIC_URL: https://${DOMAIN:?Set DOMAIN to the name that leads to this server}
      STAKES_MAIL: ${STAKES_MAIL:-}
      # Only Caddy can reach it, so Caddy is believed when it says that a request came by HTTPS.
      FORWARDED_ALLOW_IPS: "*"
    volumes:
      - tables:/data
  caddy:
    image: caddy:2
    restart: unless-stopped
    environment:
      DOMAIN: ${DOMAIN}
    ports:
      - "80:80"
      - "443:443"
    volumes:
      - ./packaging/Caddyfile:/etc/caddy/Caddyfile:ro
      - certificates:/data
volumes:
  tables:
  certificates:
