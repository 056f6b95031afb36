; The commands that the HLM carries out itself: NO_OP, and writing the memory of
; its own string's modules.
;
; A memory command's arguments are the terminal, the address, the count and the
; value; MEM_WRITE is a fill of one. The first byte goes over the bus in the
; command's own slot, with its tag. The rest waits in FILLS, eight bytes to an
; entry, and goes a chunk at a time with each RTI's main list.
CHUNK_BYTES EQU 768             ; 7.6 ms of the bus
CHUNKS      EQU 4               ; at most, in an RTI

; Takes the slots of the mailbox in turn. V is at the first.
CARRY_OUT
        SEND    PACER,1
        LDA     V
        XRI     NO_OP
        LBZ     COUNT_IT
        XRI     NO_OP XOR (MEMORY_A+STRING)
        LBZ     FIRST_BYTE
SKIP_8  INC     V
        INC     V
SKIP_6  GLO     V
        ADI     6
        PLO     V
PACE    BN2     PACE
        AGAIN   CARRY_OUT
        LBR     CLOCK

COUNT_IT
        REPORT  V,NO_OP_TAG,NO_OPS
        LBR     SKIP_6

FIRST_BYTE
        INC     V
        INC     V
        POINT   W,FILL_TAIL
        LDN     W
        PLO     AT
        LDI     HIGH FILLS
        PHI     AT
        COPY    V,AT,6
        LDN     W
        PLO     AT
        LOAD    N,1
        POINT   LIST,ONE_BYTE
        GOSUB   CHUNK
        LBZ     TAG_IT
        LDN     W               ; there is more, so the entry stays
        ADI     8
        STR     W
TAG_IT  APPEND  0
        POINT   LIST,ONE_BYTE+5
        GLO     V
        SMI     8
        PLO     W
        COPY    W,LIST,2
        SEND    BUS,LOW ONE_BYTE
        POINT   W,MEMORY_DONE
        LDN     W
        ADI     1
        ANI     7FH
        STR     W
        SEX     W
        OUT     CROSS_A
        LBR     PACE

; Adds chunks of the oldest fills to the main list.
FILL_MORE
        LDI     CHUNKS
FILL_SOME                       ; D is how many
        PHI     TURNS
        LDI     HIGH FILLS
        PHI     AT
ONE_CHUNK
        POINT   V,FILL_HEAD
        SEX     V
        LDXA
        PLO     AT
        XOR
        LBZ     LISTED
        LOAD    N,CHUNK_BYTES
        GOSUB   CHUNK
        LBNZ    UNFINISHED
        DEC     V
        LDN     V
        ADI     8
        STR     V
UNFINISHED
        AGAIN   ONE_CHUNK
        LBR     LISTED

; Subroutine: appends a transaction for up to N bytes of the entry that AT
; points at, and takes them off the entry. D is zero if none are left.
CHUNK   SEX     AT
        LDXA
        ORI     FILL_OP
        STR     LIST
        INC     LIST
        COPY    AT,LIST,2       ; the address
        IRX
        GLO     N
        SD
        DEC     AT
        GHI     N
        SDB
        LBDF    SIZED           ; at least N are left
        LDXA
        PHI     N
        LDX
        PLO     N
        DEC     AT
SIZED   GHI     N
        STR     LIST
        INC     LIST
        GLO     N
        STR     LIST
        INC     LIST
        REPT    3               ; no tag, and the high byte of the value
        APPEND  0
        ENDM
        IRX
        IRX
        LDX
        STR     LIST
        INC     LIST
        DEC     AT
        GLO     N               ; the count goes down
        SD
        STXD
        GHI     N
        SDB
        STXD
        GLO     N               ; and the address up
        ADD
        STXD
        GHI     N
        ADC
        STR     AT
        IRX
        IRX
        LDXA
        OR
        SEP     FORE
