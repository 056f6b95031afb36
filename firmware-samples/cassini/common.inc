; What all four computers of the Cassini-like craft share: the start of memory,
; the interrupt vectors, the status that the bus reads, and the work done between
; interrupts.
;
; The craft defines, when it loads a computer:
;   TERMINAL  its address on the main bus; 0 for CDS_A, which is the controller
;   SCRUB     1 to checksum the code between interrupts, 0 to idle
;   DYNAMICS  1 if it has a part in controlling the attitude
;
; Interrupt routines run with interrupts disabled and use R0 to R11. The
; background uses R12 to R14, so nothing but the machine's own linkage is saved.
        ifndef  SCRUB
SCRUB   equ     0
        endif
        ifndef  DYNAMICS
DYNAMICS equ    0
        endif

CODE_END        equ     0x2000
INPUT           equ     0x8000          ; added to an XIO address to read it

; The main bus's SuMMIT-style chip. A second one is 0x20 further on.
CHIP            equ     0x0100
CONTROL         equ     0
OPERATION       equ     1
INT_MASK        equ     3
INT_PENDING     equ     4
POINTER         equ     8
RUN             equ     0x8000

; A controller's command block is eight words: these flags, the command, a second
; command, the data's address, two status words, a branch address and a timer.
END_LIST        equ     0x0000
GO_TO           equ     0x2000          ; the branch address
SEND_ON_B       equ     0x4000
SEND_ON_A       equ     0x6280          ; and branch if there is no good response
RESUME          equ     0xF000          ; after the block that branched

; Every terminal has four words of status at subaddress 1, and takes its commands
; there. The low seven bits of the first word count the commands that it has
; carried out, and bit 0x80 says that it is busy.
STATUS_WORDS    equ     4
RECEIVE         equ     0x0020
TRANSMIT        equ     0x0420
BUSY            equ     0x80

; At subaddress 2 the recorder has its tape's position, and an attitude computer its report.
TRANSMIT_REPORT equ     0x0440
REPORT_WORDS    equ     29

; An order to an attitude computer is a tag and three words. The low 15 bits of each are a
; modified Rodrigues parameter of the target, in units of 2^-14, and the top bit is a flag.
UNLOAD_BIT      equ     0               ; of the first: unload the wheels, and keep the target
ORDER_BIT       equ     0               ; of the second, always: a memory command has none
RESUME_BIT      equ     0               ; of the third: a handover, which is not counted

RTI_MASK        equ     0x0080          ; interrupt 8
BUS_MASK        equ     0x0020          ; interrupt 10

; A block that reads a terminal's status on channel A, and one that tries again on B.
poll    macro   address,place,again
        data    SEND_ON_A,((address)<<11)|TRANSMIT|STATUS_WORDS,0,place,0,0,again,0
        endm
repoll  macro   address,place
        data    SEND_ON_B,((address)<<11)|TRANSMIT|STATUS_WORDS,0,place,0,0,0,0
        data    RESUME,0,0,0,0,0,0,0
        endm

; Advances a count of seven bits.
count   macro   place
        l       r0,place
        aisp    r0,1
        andm    r0,0x7F
        st      r0,place
        endm

; Writes a constant to a register of a chip.
setreg  macro   register,constant
        lim     r0,constant
        xio     r0,register
        endm

; Ends an interrupt routine. Interrupts are enabled after the next instruction.
leave   macro   linkage
        xio     r0,enbl
        lst     linkage
        endm

; Code that has been erased runs on through zeros to here, and stops.
        org     CODE_END
erased  br      erased

; The computer's status, after the two words that the chip puts before a message.
STATUS_MESSAGE  res     2
MEMORY_DONE     data    0               ; memory commands carried out, modulo 128
HEARTBEAT       data    0               ; counts RTIs
CHECKSUM        data    0               ; of the code, when scrubbing
IDENTITY        data    TERMINAL

MEMORY_TAG      data    0               ; set just before MEMORY_DONE advances
rti_linkage     res     3               ; the interrupted mask, status word and address
OWN_VARIABLES   equ     0x2010

        org     0
        j       boot

        org     0x0030
        data    rti_linkage,rti_service

        org     0x0040
rti_service
        data    0,0,rti

; The computer's own `setup` comes back here with its interrupt mask in R0.
ready   xio     r0,smk
        xio     r0,enbl
        if      SCRUB
restart xorr    r12,r12
        lim     r13,CODE_END
summing a       r12,-1,r13
        soj     r13,summing
        st      r12,CHECKSUM
        br      restart
        else
idle    br      idle
        endif

; Subroutine, linked by R11: carries out the memory command that R1 points at,
; which is a tag, an address, a count and a value. MEM_WRITE is a fill of one.
; One overlapping move does the rest, so a fill can erase even this routine.
fill    l       r0,0,r1
        st      r0,MEMORY_TAG
        dl      r2,1,r1
        l       r5,3,r1
        lr      r4,r2
        aisp    r2,1
        sisp    r3,1
        count   MEMORY_DONE
        st      r5,0,r4
        mov     r2,r4
        j       0,r11

boot    xio     r0,clir
        j       setup

; Eight times a second. The computer's own work follows.
rti     incm    1,HEARTBEAT
