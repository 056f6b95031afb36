; The packet of positions: the tape's, and the scan platform's two angles.
;
; Each LLM's bus adapter reaches the readouts of that module's devices, so the
; LLMs' processors spend nothing on them. A readout is three bytes, and the top
; bit of the first says that it is valid.
READOUTS      EQU 7100H         ; at an LLM's adapter

POSITIONS     EQU VARS+0E0H     ; the primary header
READ_AT       EQU POSITIONS+6   ; TICKS when the readouts were read
STATUS_THEN   EQU POSITIONS+10  ; the recorder's two bytes, and the platform's first
TAPE          EQU POSITIONS+13
CONE_ANGLE    EQU POSITIONS+16
CLOCK_ANGLE   EQU POSITIONS+19
POSITIONS_SUM EQU POSITIONS+22
HAS_POSITIONS EQU POSITIONS+23  ; they have been read since the boot

; Adds the reads to this RTI's bus list. A module that does not answer leaves
; its readouts invalid.
READ_POSITIONS
        POINT   V,HAS_POSITIONS
        STR     V               ; D is not zero
        POINT   V,TICKS
        POINT   W,READ_AT
        COPY    V,W,4
        POINT   V,GATHERED+8+DEVICES+2
        COPY    V,W,2
        POINT   V,GATHERED+10H+DEVICES+2
        COPY    V,W,1
        LDI     0
        STR     W
        POINT   W,CONE_ANGLE
        LDI     0
        STR     W
        POINT   W,CLOCK_ANGLE
        LDI     0
        STR     W
        LOAD    AT,POSITION_READS
        COPY    AT,LIST,19
        POINT   W,SENDING+1
        LBR     NEXT_PACKET

POSITION_READS
        BYTE    READ+2
        WORD    READOUTS,3,0,TAPE
        BYTE    READ+3
        WORD    READOUTS,6,0,CONE_ANGLE
        BYTE    0

; Queues the whole packet, between two engineering packets.
SEND_POSITIONS
        POINT   V,HAS_POSITIONS
        LDN     V
        LBZ     NEXT_PACKET
        POINT   V,POSITIONS
        LDI     0
        REPT    POSITIONS_SUM-POSITIONS
        ADD                     ; X is V
        OUT     RADIO
        ENDM
        XRI     0FFH
        STR     V
        OUT     RADIO
        POINT   V,POSITIONS+3
        BUMP    V
        CARRY_COUNT
        LBR     NEXT_PACKET
