; What the high-level and the low-level modules share: the start of memory, the
; frame of the real-time interrupt (RTI), and the work done between interrupts.
;
; The craft defines, when it loads a module:
;   MODULE  0 for the HLM, 1 for LLM1, 2 for LLM2
;   STRING  0 for A, 1 for B
;   SCRUB   1 to checksum the code between interrupts, 0 to idle
        IFNDEF  STRING
STRING  EQU     0
        ENDI
        IFNDEF  SCRUB
SCRUB   EQU     0
        ENDI

; Registers. The foreground, which is the interrupt routine, and the background
; have their own, so an interrupt saves only D, DF, X and P.
FORE    EQU     1               ; the foreground's program counter
SP      EQU     2               ; the stack; M(SP) is scratch
BACK    EQU     3               ; the background's program counter
SCAN    EQU     4               ; background: the byte being summed
SUM     EQU     5               ; background: .0 is the sum so far
TURNS   EQU     5               ; foreground: .1 counts the turns of a loop
RESULT  EQU     6               ; background: points at CHECKSUM
V       EQU     8               ; points into the page of variables
BEAT    EQU     9               ; points at HEARTBEAT

; Ports, on the N lines.
IRQ     EQU     1               ; INP takes the pending RTI
PACER   EQU     2               ; a 2 ms timer, whose end asserts EF2

; The page of variables begins with the eight bytes of status that the bus
; reads in every RTI.
CODE_END  EQU   2000H
VARS      EQU   2000H
HEARTBEAT EQU   VARS            ; counts RTIs
IDENTITY  EQU   VARS+1          ; the string in the high digit, the module in the low
CHECKSUM  EQU   VARS+2          ; of the code, when scrubbing
STACK     EQU   21FFH

; The HLM broadcasts the commands that it issues to every module's mailbox,
; its own too: a count, then a slot for each. They are carried out in the next
; RTI, one in each tick of the pacer, so they act in order whichever module has
; them. A slot is the device, a tag of two bytes, and six bytes of arguments.
MAILBOX EQU     VARS+10H
SLOTS   EQU     4
SLOT    EQU     9

; A device's number is the place of its status byte among those that the HLM
; gathers. The low seven bits of that byte count the commands that the device
; has taken, and the top bit says that it is busy.
DEVICES EQU     4               ; where they begin in a module's status

; Points a register at a variable in the page that it is already in.
POINT   MACRO   REG,WHERE
        LDI     LOW (WHERE)
        PLO     REG
        ENDM

; Copies bytes, and leaves both registers after them.
COPY    MACRO   FROM,TO,BYTES
        REPT    BYTES
        LDA     FROM
        STR     TO
        INC     TO
        ENDM
        ENDM

; Adds one to the byte that a register points at, with the carry in DF.
BUMP    MACRO   REG
        LDN     REG
        ADI     1
        STR     REG
        ENDM

; Writes a constant to a port. With X = P, OUT sends the byte that follows it.
SEND    MACRO   PORT,BYTE_TO_SEND
        SEX     FORE
        OUT     PORT
        BYTE    BYTE_TO_SEND
        ENDM

; Opens the mailbox: leaves V at the first slot and the count in TURNS.1, or
; goes to NONE.
OPEN    MACRO   NONE
        POINT   V,MAILBOX
        LDN     V
        LBZ     NONE
        PHI     TURNS
        LDI     0
        STR     V
        INC     V
        ENDM

; Counts a turn, and goes back to TOP while there are more.
AGAIN   MACRO   TOP
        GHI     TURNS
        SMI     1
        PHI     TURNS
        LBNZ    TOP
        ENDM

        ORG     0
        DIS                     ; X = P = 0, so the next byte is the new X and P
        BYTE    0
        LOAD    BACK,BOOT
        SEP     BACK            ; which frees R0 for DMA

; Sets up what all modules have, and goes on to the module's own SETUP.
BOOT    LOAD    0,0E000H        ; the HLM's uplink ring; an LLM has no DMA
        LOAD    FORE,RTI
        LOAD    SP,STACK
        LOAD    SCAN,0
        PLO     SUM
        LOAD    RESULT,CHECKSUM
        LOAD    BEAT,HEARTBEAT
        LOAD    V,VARS
CLEAR   LDI     0
        STR     V
        INC     V
        GLO     V
        BNZ     CLEAR
        LOAD    V,IDENTITY
        LDI     STRING*10H+MODULE
        STR     V
        LBR     SETUP

; SETUP comes back here to enable interrupts and start the background.
READY   SEX     BACK
        RET
        BYTE    SCAN*10H+BACK
        IF      SCRUB
SUMMING GLO     SUM
        ADD
        PLO     SUM
        INC     SCAN
        GHI     SCAN
        XRI     HIGH CODE_END
        BNZ     SUMMING
        PHI     SCAN            ; D is zero
        GLO     SUM
        STR     RESULT
        GHI     SCAN
        PLO     SUM
        BR      SUMMING
        ELSE
IDLING  IDL
        BR      IDLING
        ENDI

; The foreground ends here, which leaves its program counter at RTI.
LEAVE   SEX     SP
        IRX
        LDXA
        SHR                     ; DF
        LDXA                    ; D
        RET

; Fifteen times a second. The module's own work follows.
RTI     DEC     SP
        SAV
        DEC     SP
        STXD
        SHLC
        STXD
        INP     IRQ
        BUMP    BEAT
