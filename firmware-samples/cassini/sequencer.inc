; The sequencer. Queue 0 holds real-time commands, and queues 1 to 4 a stored sequence
; each. A queue is a ring of 128 records in STORE, run in order. Up to four commands
; are sent in an RTI, from all queues, the earliest due first, each once the last has
; crossed the bus.
COMMANDS_AN_RTI equ     4
QUEUE_COUNT     equ     5
QUEUE_RECORDS   equ     128
STORE           equ     0x4000          ; sixteen words for each record

; A record.
HEADER          equ     0               ; its queue, what its time counts from, and a flag
TIME            equ     1               ; two words: RTIs, rounded up
FRACTION        equ     3               ; what was rounded off, which only orders commands
DEVICE          equ     4
TAG             equ     5               ; it and three words of arguments are the message
RECORD_WORDS    equ     10              ; the last is a checksum

FROM_ANCHOR     equ     0x10            ; the last completion that the queue waited for
FROM_END        equ     0x20            ; the previous command's completion: the new anchor
DATED_WAIT      equ     0x30            ; from boot, but it also waits for that completion
ENDS_ON_FAILURE equ     0x80            ; it is discarded unless its wait ends in a completion

; A queue's control block.
TAKEN           equ     0               ; records sent or discarded
FILED           equ     1               ; records stored
STATE           equ     2
DUE             equ     3               ; three words: when the first record is due
ANCHOR          equ     6               ; two words
LAST_DEVICE     equ     8               ; of the last command sent: its device,
LAST_TAG        equ     9               ;   its tag,
LAST_COUNT      equ     10              ;   a count that the device has not yet shown,
LAST_SENT       equ     11              ;   and the low word of TICKS
QUEUE_WORDS     equ     16

; States.
UNTIMED         equ     0
RUNNING         equ     1               ; the last command is known to have been executed
TIMED           equ     2               ; DUE is set
FAILED          equ     3               ; the wait for the last command has timed out

; RTIs from a command's sending until nothing waits for it any more.
GIVE_UP         equ     60*8            ; if it has not been executed
TOO_LONG        equ     (400+500*DYNAMICS)*8+1  ; if it has not completed

; Points R7 at the record of R8's queue whose number is in a field of its control block.
record  macro   field
        lr      r7,r8
        sim     r7,QUEUES
        sll     r7,3
        l       r0,field,r8
        andm    r0,QUEUE_RECORDS-1
        ar      r7,r0
        sll     r7,4
        aim     r7,STORE
        endm

; R8 goes through the queues, R9 is the one that is due soonest, and R10 counts down.
sequence
        lisp    r10,COMMANDS_AN_RTI
choose  lim     r0,0x7FFF
        st      r0,wake
        xorr    r9,r9
        lim     r8,QUEUES
compare l       r0,STATE,r8
        cisp    r0,TIMED
        jc      ne,time_first
is_timed
        lr      r9,r9
        bez     sooner
        dl      r0,DUE,r8
        dc      r0,DUE,r9
        blt     sooner
        bgt     next_queue
        l       r0,DUE+2,r8
        c       r0,DUE+2,r9
        bge     next_queue
sooner  lr      r9,r8
next_queue
        aisp    r8,QUEUE_WORDS
        cim     r8,QUEUES+QUEUE_COUNT*QUEUE_WORDS
        blt     compare

        lr      r8,r9
        jc      eq,telemetry
        dl      r0,DUE,r8
        dc      r0,wake
        bge     woken
        dst     r0,wake
woken   dc      r0,TICKS
        jc      gt,telemetry

; It is due. First, what the next record needs, should it wait for this one.
        record  TAKEN
        stc     UNTIMED,STATE,r8
        dl      r1,DEVICE,r7
        andm    r1,7+8*DYNAMICS
        lr      r3,r1                   ; counting from the device's own count, and not
        sll     r3,2                    ; from ours, survives a lost or repeated message
        l       r3,GATHERED,r3
        aisp    r3,1
        dst     r1,LAST_DEVICE,r8
        l       r4,TICKS+1
        dst     r3,LAST_COUNT,r8

        cisp    r1,NO_OP
        bez     count_it
        cim     r1,OWN_MEMORY
        bez     write_it
        if      DYNAMICS
        cisp    r1,ATTITUDE
        jc      eq,order_attitude
        endif

; A computer takes four words, and a device three.
        lisp    r3,4
        cisp    r1,LAST_COMPUTER
        ble     address_it
        lisp    r3,3
address_it
        sll     r1,11
        orr     r1,r3
        orim    r1,RECEIVE
        lim     r3,TAG,r7
        transmit
        br      sent

count_it
        lr      r0,r2
        report  NO_OP_TAG,NO_OPS
        br      sent

write_it
        lim     r1,TAG,r7
        js      r11,fill

; Only now may the uplink use the record's place again.
sent    incm    1,TAKEN,r8
        soj     r10,choose
        j       telemetry

; Works out when the first record of R8's queue is due, if there is one and that can be
; known yet.
time_first
        dl      r0,TAKEN,r8
        cr      r0,r1
        jc      eq,next_queue
        record  TAKEN
        l       r0,HEADER,r7
        andm    r0,FROM_ANCHOR|FROM_END
        dl      r2,TIME,r7
        lr      r0,r0
        bez     set_due
        cim     r0,FROM_ANCHOR
        bez     anchored

; It waits for the last command. R2 is the RTIs since that was sent, and R3 its device's status.
        l       r2,TICKS+1
        s       r2,LAST_SENT,r8
        l       r1,LAST_DEVICE,r8
        sll     r1,2
        l       r3,GATHERED,r1
        l       r0,STATE,r8
        cisp    r0,FAILED
        bez     timed_out
        cisp    r0,RUNNING
        bez     still_busy
        lr      r0,r3
        s       r0,LAST_COUNT,r8
        andm    r0,0x40                 ; set while the device's count is behind
        bez     executed
        cim     r2,GIVE_UP
        bge     timed_out
keep_waiting
        stc     0,wake
        stc     0,wake+1
        j       next_queue

executed
        stc     RUNNING,STATE,r8
still_busy
        andm    r3,BUSY
        bez     complete
        cim     r2,TOO_LONG
        blt     keep_waiting

; A record that ends on a failure is discarded. The state stays FAILED, so the next such
; record is discarded too.
timed_out
        stc     FAILED,STATE,r8
        l       r0,HEADER,r7
        andm    r0,ENDS_ON_FAILURE
        bez     wait_over
        incm    1,TAKEN,r8
        j       time_first

complete
        l       r0,LAST_TAG,r8
        report  COMPLETED_TAG,COMPLETIONS
wait_over
        dl      r0,TICKS
        dst     r0,ANCHOR,r8
        dl      r2,TIME,r7
        l       r0,HEADER,r7
        andm    r0,DATED_WAIT
        cim     r0,DATED_WAIT
        bnz     anchored

; It is due at its date or, if that has passed, now: after all that are dated within this RTI.
        dc      r2,TICKS
        bge     set_due
        dl      r2,TICKS
        lim     r0,0x7FFF
        br      store_due

anchored
        da      r2,ANCHOR,r8
set_due l       r0,FRACTION,r7
store_due
        dst     r2,DUE,r8
        st      r0,DUE+2,r8
        stc     TIMED,STATE,r8
        j       is_timed
