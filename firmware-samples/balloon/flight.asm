; Flight code of a weather balloon. A command is three bytes from the radio: a
; tag, a device (0 the heater, 1 the valve) and a value for that device.
RADIO     EQU   1               ; port; EF1 says that a byte is waiting
HEATER    EQU   2               ; port
VALVE     EQU   3               ; port; EF2 says that it is open

EXECUTED  EQU   8000H           ; the tag of the last command executed
COMPLETED EQU   8001H           ; and of the last one completed
SCRATCH   EQU   8002H

SP      EQU     2               ; registers that point at those three
DID     EQU     3
DONE    EQU     4
TAG     EQU     5               ; .0 is the command's tag, and .1 its device
VENT    EQU     6               ; .0 is the tag of the venting under way, or 0

RECEIVE MACRO
        BN1     $
        INP     RADIO           ; to D and M(SP)
        ENDM

        ORG     0
        LOAD    SP,SCRATCH
        LOAD    DID,EXECUTED
        LOAD    DONE,COMPLETED
        SEX     SP
FORGET  LDI     0
        PLO     VENT

WAIT    B1      COMMAND
        B2      WAIT
        GLO     VENT
        BZ      WAIT
        STR     DONE            ; the valve has shut
        BR      FORGET

COMMAND RECEIVE
        PLO     TAG
        RECEIVE
        PHI     TAG
        RECEIVE
        GHI     TAG
        BNZ     OPEN
        GLO     TAG
        STR     DID
        OUT     HEATER          ; sends M(SP), and advances SP
        DEC     SP
        STR     DONE
        BR      WAIT

OPEN    GLO     TAG
        STR     DID
        OUT     VALVE
        DEC     SP
        PLO     VENT
        BR      WAIT
        END
