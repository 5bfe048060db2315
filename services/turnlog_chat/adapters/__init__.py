"""The adapters that come with turnlog. Discord's and Telegram's each need an extra."""
