; Flight code of a low-level module (LLM) of the Galileo-like craft.
;
; In every RTI it samples its two devices for the HLM to read over the bus, and
; passes them the commands in its mailbox. LLM1 has the power switches and the
; recorder, and LLM2 the camera and the scan platform.
        IFNDEF  MODULE
MODULE  EQU     1
        ENDI
        INCL    "common.inc"

SENSE   EQU     10              ; register: points at the status ports

FRAME   EQU     3               ; OUT shifts a byte into the command port
SELECT  EQU     4               ; OUT sends the frame to the devices in a mask

PORTS   EQU     7000H           ; two bytes of status for each device
HANDLED EQU     VARS+3          ; counts the commands passed on
FIRST   EQU     MODULE*8+DEVICES ; the first device's number; the second's is 2 more

        POINT   SENSE,PORTS
        POINT   V,VARS+DEVICES
        COPY    SENSE,V,4
        OPEN    LEAVE

; The frame is shifted in for every slot, and sent only if the slot is ours.
NEXT    SEND    PACER,1
        LDA     V
        STR     SP
        SEX     V
        REPT    6               ; the tag and four bytes of arguments
        OUT     FRAME
        ENDM
        INC     V
        INC     V
        LDN     SP
        XRI     FIRST
        BZ      OURS
        XRI     2
        BNZ     WAIT
        LDI     1
OURS    ADI     1               ; the mask: 1 for the first device, 2 for the second
        SEX     SP
        STR     SP
        OUT     SELECT
        DEC     SP
        POINT   BEAT,HANDLED
        BUMP    BEAT
        POINT   BEAT,HEARTBEAT
WAIT    BN2     WAIT
        AGAIN   NEXT
        BR      LEAVE

SETUP   LOAD    SENSE,PORTS
        LBR     READY
        END
