# The instance: telemetry comes by TCP, and commands go by UDP.
services:
  - class: org.yamcs.archive.XtceTmRecorder
  - class: org.yamcs.archive.CommandHistoryRecorder
  - class: org.yamcs.ProcessorCreatorService
    args:
      name: realtime
      type: realtime

dataLinks:
  - name: downlink
    class: org.yamcs.tctm.TcpTmDataLink
    stream: tm_realtime
    host: 127.0.0.1
    port: 10010
    packetInputStreamClassName: org.yamcs.tctm.CcsdsPacketInputStream
    packetPreprocessorClassName: org.yamcs.tctm.GenericPacketPreprocessor
    packetPreprocessorArgs:
      timestampOffset: -1
      seqCountOffset: 0
      useLocalGenerationTime: true
  - name: uplink
    class: org.yamcs.tctm.UdpTcDataLink
    stream: tc_realtime
    host: 127.0.0.1
    port: 10011

# What `flatsat dictionary CRAFT` prints.
mdb:
  - type: xtce
    args:
      file: dictionary.xml

streamConfig:
  tm:
    - name: tm_realtime
      processor: realtime
  event: [events_realtime]
  cmdHist: [cmdhist_realtime]
  tc:
    - name: tc_realtime
      processor: realtime
