# What Yamcs does with live packets and commands.
realtime:
  services:
    - class: org.yamcs.StreamTmPacketProvider
    - class: org.yamcs.StreamTcCommandReleaser
  config:
    subscribeAll: true
