; The sequencer. Queue 0 holds real-time commands, and queues 1 to 4 a stored
; sequence each. A queue is a ring of 256 records in STORE, run in order. Up to
; four commands are issued in an RTI, from all queues, the earliest due first.
;
; A record is sixteen bytes:
;   0     its queue, in bits 4 and 5 what its time counts from, and two flags
;   1-4   the time in RTIs, rounded up
;   5     what was rounded off, which only orders commands within an RTI
;   6-14  the slot
;   15    a checksum
FROM_BOOT   EQU 00H
FROM_ANCHOR EQU 10H             ; the last completion that the queue waited for
FROM_END    EQU 20H             ; the previous command's completion: the new anchor
DATED_WAIT  EQU 30H             ; from boot, but it also waits for that completion
HANDS_OVER  EQU 40H             ; the command changes the prime string
ENDS_ON_FAILURE EQU 80H         ; it is discarded unless its wait ends in a completion

QUEUE_COUNT EQU 5

; A control block is 32 bytes.
TAKEN   EQU     0               ; records issued or discarded, modulo 256
FILED   EQU     1               ; records stored, modulo 256
STATE   EQU     2
DUE     EQU     3               ; five bytes: when the first record is due
ANCHOR  EQU     8               ; four bytes
LAST    EQU     12              ; of the last command issued: its device,
COUNT   EQU     13              ;   what that device's count will be,
TAG     EQU     14              ;   its tag,
ISSUED  EQU     16              ;   and the low two bytes of TICKS

; States.
UNTIMED EQU     0
RUNNING EQU     1               ; the last command is known to have been executed
TIMED   EQU     2               ; DUE is set
FAILED  EQU     3               ; the wait for the last command has timed out

; RTIs from a command's issue until nothing waits for it any more.
GIVE_UP     EQU 60*15           ; if it has not been executed
TOO_LONG    EQU 400*15+2        ; if it has not completed

; RTIs from a command's issue until its device's status shows it.
ROUND_TRIP  EQU 3

FILLS_FULL  EQU 23*8            ; leaves room for the eight that may be on their way

; Points Q at a field of the control block that it is in.
FIELD   MACRO   OFFSET
        GLO     Q
        ANI     0E0H
        ORI     OFFSET
        PLO     Q
        ENDM

; Moves Q to the next control block, and goes to TOP unless that was the last.
EACH_QUEUE MACRO TOP
        GLO     Q
        ORI     1FH
        ADI     1
        PLO     Q
        XRI     QUEUE_COUNT*20H
        LBNZ    TOP
        ENDM

; Points AT at the record of Q's queue whose number Q points at.
RECORD  MACRO
        LDN     Q
        REPT    4
        SHL
        ENDM
        PLO     AT
        LDN     Q
        REPT    4
        SHR
        ENDM
        SEX     SP
        STR     SP
        GLO     Q
        SHR
        ANI     70H
        ADD
        ADI     HIGH STORE
        PHI     AT
        ENDM

; Sets DF unless the number that A points at is less than X's. Both point at
; the last byte, and end at the first.
AT_LEAST MACRO  A,B,BYTES
        SEX     B
        LDN     A
        SM
        REPT    BYTES-1
        DEC     A
        DEC     B
        LDN     A
        SMB
        ENDM
        ENDM

; Sets DF if N is at least LIMIT.
N_REACHES MACRO LIMIT
        GLO     N
        SMI     LOW (LIMIT)
        GHI     N
        SMBI    HIGH (LIMIT)
        ENDM

; Points V at the entry of a table for the device that AT points at.
ENTRY   MACRO   TABLE
        LDN     AT
        ADI     LOW (TABLE)
        PLO     V
        ENDM

SEQUENCE
        POINT   V,GATHERED+MEMORY_A
        SEX     V
        INP     CROSS_A
        IRX
        INP     CROSS_B
        POINT   V,OUTBOX
        LDI     0
        STR     V
        POINT   V,ATTEND
        LDI     0
        STR     V
        PLO     Q
TIME_ALL
        GOSUB   TIME_FIRST
        EACH_QUEUE TIME_ALL
        POINT   V,HOLD
        LDN     V
        LBNZ    HOLDING

; Finds the queue whose first record is due soonest; N.1 is the best so far.
CHOOSE  LDI     0FFH
        PHI     N
        LDI     0
        PLO     Q
COMPARE FIELD   STATE
        LDN     Q
        XRI     TIMED
        LBNZ    NO_BETTER
        GHI     N
        XRI     0FFH
        LBZ     BETTER
        GHI     N
        ORI     DUE+4
        PLO     AT
        GHI     Q
        PHI     AT
        FIELD   DUE+4
        AT_LEAST Q,AT,5
        LBDF    NO_BETTER
BETTER  GLO     Q
        ANI     0E0H
        PHI     N
NO_BETTER
        EACH_QUEUE COMPARE
        GHI     N
        XRI     0FFH
        LBZ     POST

        GHI     N
        ORI     DUE+3
        PLO     Q
        POINT   V,WAKE
        LDN     Q
        STR     V
        POINT   V,TICKS+3
        AT_LEAST V,Q,4
        LBNF    POST

; It is due. It waits for the next RTI if there is no room for it.
        POINT   V,FILL_HEAD
        SEX     V
        LDXA
        SD
        SMI     FILLS_FULL
        LBDF    NO_ROOM
        POINT   V,OUTBOX
        LDN     V
        XRI     SLOTS
        LBZ     NO_ROOM

        LDN     V               ; W = OUTBOX + 1 + 9 * the count
        SHL
        SHL
        SHL
        ADD
        ADI     LOW (OUTBOX+1)
        PLO     W
        BUMP    V
        FIELD   TAKEN
        RECORD
        BUMP    Q
        GLO     AT
        ORI     6
        PLO     AT

; If the device's status has had time to show all that was issued to it, the
; count goes on from the device's own. So a command that was lost or repeated
; has no effect on later waits.
        LDI     HIGH SHOWN_BY
        PHI     N
        LDN     AT
        SHL
        SHL
        ORI     3
        PLO     N
        POINT   V,TICKS+3
        AT_LEAST V,N,4
        LBNF    ON_ITS_WAY
        ENTRY   GATHERED
        LDN     V
        STR     SP
        ENTRY   SENT
        LDN     SP
        STR     V
ON_ITS_WAY
        GLO     N
        ORI     3
        PLO     N
        POINT   V,TICKS+3
        LDN     V
        ADI     ROUND_TRIP
        STXD                    ; X is N
        REPT    3
        DEC     V
        LDN     V
        ADCI    0
        STXD
        ENDM

; What the next record needs, should it wait for this one.
        FIELD   LAST
        LDN     AT
        STR     Q
        INC     Q
        ADI     LOW SENT
        PLO     V
        BUMP    V
        STR     Q
        INC     Q
        INC     AT
        COPY    AT,Q,2
        POINT   V,TICKS+2
        COPY    V,Q,2

        GLO     AT
        SMI     3
        PLO     AT
        COPY    AT,W,SLOT
        FIELD   STATE
        LDI     UNTIMED
        STR     Q
        GLO     AT
        ANI     0F0H
        PLO     AT
        LDN     AT
        ANI     HANDS_OVER
        LBNZ    HAND_OVER
        GOSUB   TIME_FIRST
        LBR     CHOOSE

; Nothing is issued while the prime string changes, so no command falls between
; the strings.
HOLDING SMI     1
        STR     V
        LBNZ    NO_ROOM
        LBR     CHOOSE

HAND_OVER
        POINT   V,HOLD
        LDI     ROUND_TRIP
        STR     V
NO_ROOM POINT   V,ATTEND
        STR     V               ; D is not zero

; Has the bus broadcast the outbox, unless it is empty.
POST    POINT   V,OUTBOX
        LDN     V
        LBZ     FILLING
        LOAD    AT,BROADCAST
        COPY    AT,LIST,9

; The bus must be done by the next RTI, and issuing has delayed its start.
        LDI     CHUNKS-1
        LBR     FILL_SOME

BROADCAST
        BYTE    WRITE+EVERYONE
        WORD    MAILBOX,1+SLOTS*SLOT,0,OUTBOX

; Subroutine: works out when the first record of Q's queue is due, if there is
; one and that can be known yet.
TIME_FIRST
        FIELD   STATE
        LDN     Q
        XRI     TIMED
        LBZ     RETURN
        FIELD   TAKEN
        SEX     Q
        LDXA
        XOR
        LBZ     RETURN
        DEC     Q
        RECORD
        LDA     AT
        ANI     FROM_ANCHOR+FROM_END
        LBZ     AS_GIVEN
        XRI     FROM_ANCHOR
        LBZ     ANCHORED

; It waits for the last command. N is the RTIs since that was issued.
        FIELD   ISSUED+1
        POINT   V,TICKS+3
        SEX     Q
        LDN     V
        SM
        PLO     N
        DEC     V
        DEC     Q
        LDN     V
        SMB
        PHI     N
        FIELD   LAST
        LDN     Q
        ADI     LOW GATHERED
        PLO     V               ; the device's status
        FIELD   STATE
        LDN     Q
        XRI     FAILED
        LBZ     TIMED_OUT
        LDN     Q
        LBNZ    STILL_BUSY

; Before the round trip is over, only a repeat of an earlier command can have
; advanced the count. The HLM's own count of no-ops shows sooner.
        GLO     V
        XRI     LOW (GATHERED+NO_OP)
        LBZ     COUNTED
        N_REACHES ROUND_TRIP
        LBNF    KEEP_WAITING
COUNTED FIELD   COUNT
        LDN     V
        SM
        ANI     40H             ; set while the device's count is behind
        LBZ     EXECUTED
        N_REACHES GIVE_UP
        LBDF    TIMED_OUT
KEEP_WAITING
        POINT   V,ATTEND
        STR     V               ; D is not zero
RETURN  SEP     FORE

EXECUTED
        FIELD   STATE
        LDI     RUNNING
        STR     Q
STILL_BUSY
        LDN     V
        SHL
        LBNF    COMPLETE
        N_REACHES TOO_LONG
        LBNF    KEEP_WAITING

; A record that ends on a failure is discarded. The state stays FAILED, so the
; next such record is discarded in the next RTI.
TIMED_OUT
        FIELD   STATE
        LDI     FAILED
        STR     Q
        DEC     AT
        LDA     AT
        ANI     ENDS_ON_FAILURE
        LBZ     WAIT_OVER
        FIELD   TAKEN
        BUMP    Q
        LBR     KEEP_WAITING

COMPLETE
        FIELD   TAG
        REPORT  Q,COMPLETED_TAG,COMPLETIONS
WAIT_OVER
        FIELD   ANCHOR
        POINT   V,TICKS
        COPY    V,Q,4
        DEC     AT
        LDA     AT
        ANI     DATED_WAIT
        XRI     DATED_WAIT
        LBNZ    ANCHORED

; It is due at its date or, if that has passed, now.
        REPT    3
        INC     AT
        ENDM
        POINT   V,TICKS+3
        AT_LEAST AT,V,4
        LBDF    AS_GIVEN
        FIELD   DUE
        COPY    V,Q,4
        LDI     0FFH            ; after all that are dated within this RTI
        STR     Q
        LBR     IS_TIMED

ANCHORED
        FIELD   DUE
        COPY    AT,Q,5
        GLO     Q
        ADI     3
        PLO     AT
        GHI     Q
        PHI     AT              ; the anchor's last byte
        FIELD   DUE+3
        SEX     Q
        ADI     0               ; clears DF
        REPT    4
        LDN     AT
        ADC
        STXD
        DEC     AT
        ENDM
        LBR     IS_TIMED

AS_GIVEN
        FIELD   DUE
        COPY    AT,Q,5
IS_TIMED
        FIELD   STATE
        LDI     TIMED
        STR     Q
        SEP     FORE
