# A Yamcs server for `flatsat serve`. docs/ground.md says how to start the two.
services:
  - class: org.yamcs.http.HttpServer
    args:
      address: 127.0.0.1
      port: 8090

instances:
  - flatsat

dataDir: yamcs-data

# It signs the tokens of this server's users. Choose your own before letting anybody else reach the server.
secretKey: flatsat
