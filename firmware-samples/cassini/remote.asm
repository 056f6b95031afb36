; Flight code of the three computers that are remote terminals of the main bus:
; CDS_B, AACS_A and AACS_B. Each shows its status, and carries out the memory
; commands that it is sent.
;
; With SENSORS defined as 1, it is also the controller of the attitude bus, and
; reads the sensors and actuators there in every RTI. With DYNAMICS it controls the
; attitude too.
        ifndef  TERMINAL
TERMINAL equ    1
        endif
        ifndef  SENSORS
SENSORS equ     0
        endif
        include "common.inc"

ATTITUDE_CHIP   equ     CHIP+0x20

; The chip stores commands in a ring, so that none is lost during a long fill.
MESSAGE_WORDS   equ     6               ; the chip's two words, and the command's four
RING_MESSAGES   equ     32
RING            equ     0x2100
RING_END        equ     RING+RING_MESSAGES*MESSAGE_WORDS
DESCRIPTORS     equ     0x2200          ; four words for each subaddress and mode code
COMMANDS        equ     DESCRIPTORS+4   ; receiving at subaddress 1
SCRATCH         equ     0x2400          ; where any other message goes

AS_TERMINAL     equ     0x0100          ; its address is strapped
LISTEN          equ     RUN|0x1800|0x0100       ; on both channels, with circular buffers
ON_ACCESS       equ     0x0040
ACCESS_INTERRUPT equ    0x0400

        if      SENSORS
        setreg  ATTITUDE_CHIP+POINTER,sensor_list
        setreg  ATTITUDE_CHIP+CONTROL,RUN
        endif
        if      DYNAMICS
        include "attitude.inc"
        else
        leave   rti_linkage
        endif

; The chip has stored one or more commands.
command xio     r0,INPUT+CHIP+INT_PENDING
next    l       r1,unread
        c       r1,COMMANDS+2
        bez     caught_up
        lim     r0,MESSAGE_WORDS,r1
        cim     r0,RING_END
        blt     advance
        lim     r0,RING
advance st      r0,unread
        aisp    r1,2
        if      DYNAMICS
        tb      ORDER_BIT,2,r1
        jc      ne,order
        endif
        js      r11,fill
        br      next
caught_up
        leave   bus_linkage

bus_service
        data    0,0,command

; A descriptor is its flags, and the top, the current place and the bottom of its ring.
setup   lim     r0,0
        lim     r1,SCRATCH
        lr      r2,r1
        lr      r3,r1
        lim     r4,DESCRIPTORS
describe
        stm     3,0,r4
        aisp    r4,4
        cim     r4,DESCRIPTORS+128*4
        blt     describe
        lm      3,command_ring
        stm     3,COMMANDS
        st      r1,unread
        lm      3,status_ring
        stm     3,COMMANDS+32*4
        if      DYNAMICS
        stc     0,ATTITUDE_STATUS
        lm      3,report_ring
        stm     3,COMMANDS+33*4
        endif
        setreg  CHIP+CONTROL,0
        setreg  CHIP+OPERATION,AS_TERMINAL
        setreg  CHIP+POINTER,DESCRIPTORS
        setreg  CHIP+INT_MASK,ACCESS_INTERRUPT
        setreg  CHIP+CONTROL,LISTEN
        lim     r0,RTI_MASK|BUS_MASK
        j       ready

command_ring
        data    ON_ACCESS,RING,RING,RING_END-1
status_ring
        data    0,STATUS_MESSAGE,STATUS_MESSAGE,STATUS_MESSAGE
        if      DYNAMICS
report_ring
        data    0,REPORT_MESSAGE,REPORT_MESSAGE,REPORT_MESSAGE
        endif

        org     0x0034
        data    bus_linkage,bus_service

        org     OWN_VARIABLES
bus_linkage     res     3
unread          res     1               ; the next command in the ring

        if      SENSORS
GYRO            res     STATUS_WORDS
STAR_TRACKER    res     STATUS_WORDS
WHEELS          res     STATUS_WORDS
sensor_list
        poll    1,GYRO,sensor_retries
        poll    2,STAR_TRACKER,sensor_retries+16
        poll    3,WHEELS,sensor_retries+32
        data    END_LIST
sensor_retries
        repoll  1,GYRO
        repoll  2,STAR_TRACKER
        repoll  3,WHEELS
        endif
        end
