"""The site for readers other than browsers. Each module yields files, as `{url: text}`."""
