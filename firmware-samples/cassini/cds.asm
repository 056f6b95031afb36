; Flight code of CDS_A, the prime command and data computer of the Cassini-like craft.
;
; In every RTI it advances the spacecraft clock, sends the stored commands that are
; due, sends a quarter of a packet, has the bus read every terminal's status, and files
; what the uplink has brought. Every message goes on channel A, and again on B if
; that fails. Every 32 RTIs it also reads and sends the tape's position and, with
; dynamics, the attitude computer's report.
TERMINAL equ    0
        include "common.inc"

RADIO           equ     0x0140          ; a write queues a byte for the downlink
UPLINK          equ     0x0142          ; a read takes a byte; the next address has the status

; A device's number is its terminal's address, and its status lies at GATHERED plus
; four times that. Two numbers stand for this computer itself.
OWN_MEMORY      equ     0
LAST_COMPUTER   equ     3
NO_OP           equ     7
ATTITUDE        equ     8               ; whichever attitude computer is in control

APID            equ     0x20
PACKET_WORDS    equ     40
UNSEGMENTED     equ     0xC000

; Sets a tag from R0, and then advances its count.
report  macro   tag,counter
        st      r0,tag
        count   counter
        endm

; Waits for the chip to finish its list.
await   macro
        local   again
again   xio     r0,INPUT+CHIP+CONTROL
        tbr     0,r0
        bnz     again
        endm

; Sends the command in R1 with the data at R3, and waits until it has crossed the bus.
transmit macro
        await
        st      r1,command_list+1
        st      r3,command_list+3
        st      r1,command_retry+1
        st      r3,command_retry+3
        setreg  CHIP+POINTER,command_list
        setreg  CHIP+CONTROL,RUN
        await
        endm

; Queues the word in R0 for the downlink, high byte first.
downlink macro
        xbr     r0
        xio     r0,RADIO
        xbr     r0
        xio     r0,RADIO
        endm

; The RTI, which common.inc has begun. The sequencer is skipped until it is needed.
        if      DYNAMICS
        js      r11,protect
        endif
        dl      r0,TICKS
        da      r0,one_rti
        dst     r0,TICKS
        dc      r0,wake
        jc      ge,sequence

; Ten words of the space packet go in each RTI, which makes 1,280 bit/s. Its last word
; brings the sum of all to 0xFFFF. R9 is the bus list that will follow.
telemetry
        lim     r9,status_list
        lm      3,MEMORY_DONE
        stm     3,GATHERED
        dl      r1,sending
        lisp    r3,PACKET_WORDS/4
next_word
        l       r0,PACKET,r1
        aisp    r1,1
        cim     r1,PACKET_WORDS
        bez     last_word
        ar      r2,r0
        downlink
        soj     r3,next_word
        br      quarter_sent
last_word
        lr      r0,r2
        xorm    r0,0xFFFF
        downlink
        l       r0,PACKET+1
        aisp    r0,1
        orim    r0,UNSEGMENTED
        st      r0,PACKET+1
        andm    r0,6
        jc      eq,slow_work
next_packet
        xorr    r1,r1
        xorr    r2,r2
quarter_sent
        dst     r1,sending

; The status is read while the processor goes on, and is used in the next RTI.
        await
        xio     r9,CHIP+POINTER
        setreg  CHIP+CONTROL,RUN

listen  xio     r0,INPUT+UPLINK+1
        tbr     15,r0
        jc      ne,take_byte
        leave   rti_linkage

one_rti data    0,1

; CCSDS 133.0-B-2: telemetry, and its length in bytes less seven.
primary_header
        data    APID,UNSEGMENTED,2*PACKET_WORDS-7

        include "sequencer.inc"
        include "uplink.inc"
        if      DYNAMICS
        include "protection.inc"
        endif
        include "reports.inc"

setup   setreg  CHIP+CONTROL,0
        setreg  CHIP+OPERATION,0        ; as a controller
        lim     r1,CLEARED_END-CLEARED
clear   stc     0,CLEARED-1,r1
        soj     r1,clear
        lm      2,primary_header
        stm     2,PACKET
        lim     r0,RTI_MASK
        j       ready

        org     OWN_VARIABLES
CLEARED
wake            res     2               ; the next RTI in which the sequencer has work
sending         res     2               ; the packet's words that have gone, and their sum

; COMPLETIONS, REJECTIONS and the count of NO_OP in GATHERED each advance just after their tag is set.
COMPLETED_TAG   res     1
REJECTED_TAG    res     1
NO_OP_TAG       res     1

; The packet runs on to the eighth status in GATHERED.
PACKET          res     3
TICKS           res     2               ; RTIs since boot; the clock's seconds are an eighth of it
COMPLETIONS     res     1               ; waits that have ended in a completion
REJECTIONS      res     1
GATHERED        res     (8+DYNAMICS)*STATUS_WORDS
NO_OPS          equ     GATHERED+NO_OP*STATUS_WORDS

arriving        res     RECORD_WORDS    ; the record that the uplink is bringing
bytes_arrived   res     1

QUEUES          res     QUEUE_COUNT*QUEUE_WORDS

        if      DYNAMICS
BACKUP          res     1               ; 1 while AACS_B is in control
silence         res     1               ; RTIs
last_heard      res     1
count_offset    res     1               ; from that computer's count of orders to the device's
awaited_count   res     1
last_order      res     4
        endif
CLEARED_END

        if      DYNAMICS
TARGET          data    0,0,0x8000,0x8000       ; the last turn, as a handover sends it
TURNS           data    0               ; advances just after that is set
        endif

; The bus schedule.
polls   macro
        poll    1,GATHERED+4,status_retries
        poll    2,GATHERED+8,status_retries+16
        poll    3,GATHERED+12,status_retries+32
        poll    4,GATHERED+16,status_retries+48
        poll    5,GATHERED+20,status_retries+64
        poll    6,GATHERED+24,status_retries+80
        endm
status_list
        polls
        data    END_LIST
status_retries
        repoll  1,GATHERED+4
        repoll  2,GATHERED+8
        repoll  3,GATHERED+12
        repoll  4,GATHERED+16
        repoll  5,GATHERED+20
        repoll  6,GATHERED+24

; The sequencer fills in the command and the data's address.
command_list
        data    SEND_ON_A,0,0,0,0,0,command_retry,0
        data    END_LIST
command_retry
        data    SEND_ON_B,0,0,0,0,0,0,0
        data    END_LIST

; The list of every 32nd RTI, whose further reads are those of reports.inc.
long_list
        polls
        data    SEND_ON_A,READ_TAPE,0,tape_readout,0,0,tape_retry,0
        if      DYNAMICS
report_block
        data    SEND_ON_A,0,0,AACS_REPORT,0,0,report_retry,0
        endif
        data    END_LIST
tape_retry
        data    SEND_ON_B,READ_TAPE,0,tape_readout,0,0,0,0
        data    RESUME,0,0,0,0,0,0,0
        if      DYNAMICS
report_retry
        data    SEND_ON_B,0,0,AACS_REPORT,0,0,0,0
        data    RESUME,0,0,0,0,0,0,0
        endif

has_read        data    0               ; the long list has been run since the load
tape_readout    block   2               ; as the terminal sends it, the low word first

TAPE_PACKET     data    APID+1,UNSEGMENTED,2*TAPE_WORDS-7
tape_read_at    block   2               ; TICKS
recorder_then   block   1               ; the recorder's status at that time
tape_position   block   2

        if      DYNAMICS
ATTITUDE_PACKET data    APID+2,UNSEGMENTED,2*ATTITUDE_WORDS-7
report_read_at  block   2
control_then    block   2               ; BACKUP and `silence` at that time
target_then     block   3
AACS_REPORT     block   REPORT_WORDS
        endif
        end
