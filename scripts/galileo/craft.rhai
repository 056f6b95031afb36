// A Galileo-like spacecraft: six 1802s in two strings, and four devices.
//
//   --set scrub=true   the processors checksum their code between interrupts, instead of idling

import "hardware";
import "dictionary";
import "commanding";
import "rules";
