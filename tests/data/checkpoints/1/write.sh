#!/bin/sh
set -e
flatsat run write.rhai
flatsat run tumbler.rhai
printf 'break_on_write("hlm1a[HEARTBEAT]", "hit.value == 0");\nsave("galileo.ckpt")\n' |
    flatsat shell galileo --sequence flown.seqn --set monitors=true --at 3.0004s
printf 'save("cassini.ckpt")\n' | flatsat shell cassini --sequence flown.seqn --at 3.0004s
flatsat run open.rhai > printed.txt
