; Flight code of the high-level module (HLM) of the Galileo-like craft.
;
; In every RTI it carries out the commands in its own mailbox, advances the
; spacecraft clock, issues the stored commands that are due, sends a quarter
; of a packet, starts the bus, and files what the uplink has brought. Every 64
; RTIs it also reads and sends the positions of the tape and the platform.
MODULE  EQU     0
        INCL    "common.inc"

; Registers, besides those of common.inc.
SUB     EQU     7               ; a subroutine's program counter
W       EQU     10              ; a second pointer into the page of variables
Q       EQU     11              ; points into a queue's control block
AT      EQU     12              ; points anywhere
LIST    EQU     13              ; the end of the bus list so far
N       EQU     14              ; a count or a time
UP      EQU     15              ; the next record in the uplink ring

; Ports.
BUS     EQU     3               ; OUT starts the bus list at this low address
BUSPAGE EQU     4               ; OUT sets the high address
RADIO   EQU     5               ; OUT queues a byte for the downlink
CROSS_A EQU     6               ; OUT tells both strings how many memory commands
CROSS_B EQU     7               ;   this one has done; INP reads A's and B's counts

; The rest of this module's status.
MEMORY_DONE   EQU VARS+4        ; memory commands carried out, modulo 128
NO_OPS        EQU VARS+5        ; modulo 128
REJECTIONS    EQU VARS+6
COMPLETIONS   EQU VARS+7        ; waits that have ended in a completion

; Each of the last three counts is advanced just after its tag is set.
NO_OP_TAG     EQU VARS+8
REJECTED_TAG  EQU VARS+0AH
COMPLETED_TAG EQU VARS+0CH
ATTEND        EQU VARS+0D0H     ; the sequencer has work in the next RTI
WAKE          EQU VARS+0D1H     ; the low byte of the RTI in which a command is due
FILL_HEAD     EQU VARS+0D2H     ; low addresses in FILLS
FILL_TAIL     EQU VARS+0D3H
FRAME_AT      EQU VARS+0D4H     ; where in DBUM the next engineering frame goes
HOLD          EQU VARS+0D6H     ; RTIs until a change of prime string is over
SENDING       EQU VARS+0D7H     ; the low address of the packet's next byte, then its sum so far

; The engineering frame: the three modules' status as the bus gathers it, and
; the clock. It lies inside the space packet that carries it.
PACKET   EQU    VARS+37H        ; the primary header, then three spare bytes
GATHERED EQU    VARS+40H
RIM      EQU    GATHERED+18H    ; three bytes: major frames of 91 minor ones
MOD91    EQU    GATHERED+1BH    ; minor frames of 10 RTIs
MOD10    EQU    GATHERED+1CH
TICKS    EQU    GATHERED+1DH    ; four bytes: RTIs since boot
PACKET_SUM EQU  PACKET+43
APID     EQU    10H+STRING

; The devices that are the HLMs themselves.
NO_OP    EQU    NO_OPS-VARS
MEMORY_A EQU    21H
MEMORY_B EQU    22H

SENT    EQU     VARS+68H        ; for each device, what its count will be
OUTBOX  EQU     VARS+0A0H       ; the next mailbox

QUEUES  EQU     2200H           ; the sequencer's control blocks
FILLS   EQU     2300H           ; the fills under way
LISTS   EQU     2400H           ; the bus lists
SHOWN_BY EQU    2500H           ; four bytes for each device: the RTI by which its
                                ;   status shows the last command issued to it
STORE   EQU     7000H           ; 4K of records for each queue; from 8000H it is BUM
DBUM    EQU     0C000H          ; 8K: the last 256 engineering frames
RING    EQU     0E000H          ; the uplink's 256 bytes, which appear twice

; A transaction in a bus list is the operation and terminal, then four words:
; the terminal's address, the count, a tag, and the HLM's address.
READ      EQU   20H
WRITE     EQU   40H
FILL_OP   EQU   60H             ; writes the last byte of the transaction over and over
EVERYONE  EQU   31              ; a module's terminal is its number plus one
ONE_BYTE  EQU   LISTS           ; a list of one transaction
MAIN_LIST EQU   LISTS+10H       ; three reads of status, then what this RTI adds
ADDED     EQU   MAIN_LIST+27

GOSUB   MACRO   ROUTINE
        LOAD    SUB,ROUTINE
        SEP     SUB
        ENDM

; Appends a constant to the bus list.
APPEND  MACRO   CONSTANT
        LDI     CONSTANT
        STR     LIST
        INC     LIST
        ENDM

; Copies the tag that FROM points at to a variable, and advances its count.
REPORT  MACRO   FROM,TAG,COUNT
        POINT   W,TAG
        COPY    FROM,W,2
        POINT   W,COUNT
        LDN     W
        ADI     1
        ANI     7FH
        STR     W
        ENDM

; Adds DF to the high byte of a packet's sequence count, which has 14 bits. V
; points at the low byte.
CARRY_COUNT MACRO
        DEC     V
        LDN     V
        ADCI    0
        ORI     0C0H
        STR     V
        ENDM

; The foreground, which common.inc has begun.
        OPEN    CLOCK
        LBR     CARRY_OUT

CLOCK   POINT   LIST,ADDED
        POINT   V,MOD10
        BUMP    V
        XRI     10
        LBZ     MINOR_FRAME
TICK    POINT   V,TICKS+3
        BUMP    V
        LBDF    CARRY_TICKS

; The sequencer is skipped unless it has asked for this RTI.
DUE_NOW LDN     V
        STR     SP
        POINT   V,ATTEND
        LDA     V
        LBNZ    SEQUENCE
        LDN     V
        SEX     SP
        XOR
        LBZ     SEQUENCE

FILLING POINT   V,FILL_HEAD
        SEX     V
        LDXA
        XOR
        LBNZ    FILL_MORE
LISTED  LDI     0
        STR     LIST

; Eleven bytes of the packet go in each RTI, which makes 1,320 bit/s. The clock
; is all in the last eleven.
        POINT   W,SENDING
        LDA     W
        PLO     V
        LDN     W
        SEX     V
        REPT    10
        ADD
        OUT     RADIO
        ENDM
        STR     W
        GLO     V
        XRI     LOW PACKET_SUM
        LBZ     END_PACKET
        LDN     W
        ADD
        OUT     RADIO
SUMMED  STR     W
        DEC     W
        GLO     V
        STR     W

        SEND    BUS,LOW MAIN_LIST

; DMA stores the uplink at R0. The ring appears twice, so putting R0 back in
; its first page at any moment loses nothing.
UPLINK  LDI     HIGH RING
        PHI     0
        GLO     0
        SEX     SP
        STR     SP
        GLO     UP
        SD
        ANI     0F0H            ; whole records waiting
        LBNZ    FILE
        LBR     LEAVE

; The last byte brings the sum of all to 0FFH.
END_PACKET
        LDN     W
        XRI     0FFH
        STR     V
        OUT     RADIO
        POINT   V,PACKET+3
        BUMP    V
        ANI     0EH
        LBZ     SLOW_WORK
NEXT_PACKET
        POINT   V,PACKET
        LDI     0
        LBR     SUMMED

; After two packets in every sixteen. DF is still the carry of the sequence
; count's low byte.
SLOW_WORK
        CARRY_COUNT
        POINT   V,PACKET+3
        LDN     V
        SHR
        LBNF    READ_POSITIONS
        LBR     SEND_POSITIONS

CARRY_TICKS
        REPT    3
        DEC     V
        LDN     V
        ADCI    0
        STR     V
        ENDM
        POINT   V,TICKS+3
        LBR     DUE_NOW

; Every ten RTIs: advances the slower fields of the clock, and has the bus copy
; the engineering frame to DBUM.
MINOR_FRAME
        STR     V               ; D is zero
        DEC     V
        BUMP    V
        SMI     91
        LBNZ    KEEP_FRAME
        STR     V               ; D is zero, and DF is set
        REPT    3
        DEC     V
        LDN     V
        ADCI    0
        STR     V
        ENDM
KEEP_FRAME
        APPEND  WRITE+1
        POINT   V,FRAME_AT+1
        LDN     V
        ADI     20H
        STR     V
        DEC     V
        LDN     V
        ADCI    0
        ANI     1FH
        ORI     HIGH DBUM
        STR     V
        COPY    V,LIST,2
        LOAD    AT,FRAME_COPY
        COPY    AT,LIST,6
        LBR     TICK

FRAME_COPY
        WORD    20H,0,GATHERED

        INCL    "memory.inc"
        INCL    "sequencer.inc"
        INCL    "uplink.inc"
        INCL    "positions.inc"

SETUP   LOAD    W,SENDING
        LDI     LOW PACKET
        STR     W
        PLO     W
        LOAD    AT,PRIMARY
        COPY    AT,W,6
        POINT   W,POSITIONS
        COPY    AT,W,6
        LOAD    AT,SHOWN_BY
NONE_ISSUED
        LDI     0
        STR     AT
        INC     AT
        GLO     AT
        XRI     4*MEMORY_B+4
        LBNZ    NONE_ISSUED
        LOAD    UP,RING
        LOAD    Q,QUEUES
NO_QUEUE
        LDI     0
        STR     Q
        GLO     Q
        ADI     1
        PLO     Q
        LBNZ    NO_QUEUE
        LOAD    LIST,MAIN_LIST
        LOAD    AT,STATUS_READS
FIRST_LIST
        COPY    AT,LIST,1
        GLO     LIST
        XRI     LOW ADDED
        LBNZ    FIRST_LIST
        SEX     BACK
        OUT     BUSPAGE
        BYTE    HIGH LISTS
        LBR     READY

; CCSDS 133.0-B-2: telemetry, unsegmented, and its length less seven.
PRIMARY WORD    APID,0C000H,PACKET_SUM-PACKET-6
        WORD    APID+2,0C000H,POSITIONS_SUM-POSITIONS-6

STATUS_READS
        BYTE    READ+1
        WORD    VARS,8,0,GATHERED
        BYTE    READ+2
        WORD    VARS,8,0,GATHERED+8
        BYTE    READ+3
        WORD    VARS,8,0,GATHERED+10H
        END
