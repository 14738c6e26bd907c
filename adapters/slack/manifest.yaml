# Paste this at https://api.slack.com/apps under "Create New App", "From a manifest".
display_information:
  name: acpbot
  description: Start and control coding agents
features:
  app_home:
    messages_tab_enabled: true
    messages_tab_read_only_enabled: false
  bot_user:
    display_name: acpbot
    always_online: true
  slash_commands:
    - command: /acp
      description: Start and control coding agents
      usage_hint: spawn | status | cancel | close | help
      should_escape: false
oauth_config:
  scopes:
    bot:
      - app_mentions:read
      - channels:history
      - chat:write
      - commands
      - files:read
      - files:write
      - groups:history
      - im:history
      - mpim:history
      - reactions:write
      - users:read
settings:
  event_subscriptions:
    bot_events:
      - app_mention
      - message.channels
      - message.groups
      - message.im
      - message.mpim
  interactivity:
    is_enabled: true
  socket_mode_enabled: true
  token_rotation_enabled: false
