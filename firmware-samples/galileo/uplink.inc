; Files the next record of the uplink ring in its queue. A record whose bytes do
; not add up to 0FFH, or whose queue is unknown or full, is rejected.
FILE    GHI     UP
        PHI     AT
        GLO     UP
        PLO     AT
        SEX     AT
        LDI     0
        REPT    16
        ADD
        IRX
        ENDM
        XRI     0FFH
        LBNZ    REJECT
        LDN     UP
        ANI     0FH
        SMI     QUEUE_COUNT
        LBDF    REJECT

        LDN     UP
        REPT    5
        SHL
        ENDM
        PLO     Q               ; at TAKEN
        SEX     Q
        LDXA
        SM                      ; TAKEN - FILED
        XRI     1
        LBZ     REJECT
        RECORD
        COPY    UP,AT,15
        BUMP    Q
        POINT   V,ATTEND
        STR     V               ; D is not zero
NEXT_RECORD
        GLO     UP
        ORI     0FH
        ADI     1
        PLO     UP
        LBR     UPLINK

REJECT  GLO     UP
        ORI     7
        PLO     UP
        REPORT  UP,REJECTED_TAG,REJECTIONS
        LBR     NEXT_RECORD
