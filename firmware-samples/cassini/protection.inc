; CDS_A's side of attitude control: it passes orders to the attitude computer that is in
; control, and hands over to the other if that one falls silent.
;
; To the sequencer the two are one device, ATTITUDE, whose status is kept here.
FIRST_AACS      equ     2
ATTITUDE_STATUS equ     GATHERED+ATTITUDE*STATUS_WORDS
PATIENCE        equ     8               ; RTIs of silence before a handover
SECOND_PATIENCE equ     60*8            ; more, if the other has not been heard either

; Loads the last word of the status of the computer in control.
its_status macro register
        l       r1,BACKUP
        sll     r1,2
        l       register,GATHERED+FIRST_AACS*STATUS_WORDS+3,r1
        endm

; Sends it the four words at R3.
send_order macro
        l       r1,BACKUP
        aisp    r1,FIRST_AACS
        sll     r1,11
        orim    r1,RECEIVE|4
        transmit
        endm

; Subroutine, linked by R11, for every RTI. That word changes in each RTI in which the
; control law runs and the bus gets an answer.
protect its_status r2
        c       r2,last_heard
        bez     is_silent
        st      r2,last_heard
        stc     0,silence
        lr      r3,r2
        andm    r3,BUSY
        a       r2,count_offset
        andm    r2,0x7F
        orr     r2,r3
        st      r2,ATTITUDE_STATUS
        j       0,r11

is_silent
        l       r0,silence
        aisp    r0,1
        st      r0,silence
        cisp    r0,PATIENCE
        jc      lt,0,r11

; The discrete takes the attitude bus from one and gives it to the other. The count of
; orders goes on from where it was.
        lim     r0,-SECOND_PATIENCE
        st      r0,silence
        l       r0,BACKUP
        xorm    r0,1
        st      r0,BACKUP
        xio     r0,od
        its_status r2
        st      r2,last_heard
        l       r0,ATTITUDE_STATUS
        sr      r0,r2
        st      r0,count_offset

; It is given the target, and the last order again if that was never carried out.
        lim     r3,TARGET
        send_order
        l       r0,ATTITUDE_STATUS
        s       r0,awaited_count
        andm    r0,0x40
        jc      eq,0,r11
        lim     r3,last_order
        send_order
        j       0,r11

; Sends the record at R7, which the device will have carried out at the count in R3.
order_attitude
        st      r3,awaited_count
        lm      3,TAG,r7
        stm     3,last_order
        tbr     UNLOAD_BIT,r1
        bnz     pass_on
        sbr     RESUME_BIT,r3
        stm     3,TARGET
        incm    1,TURNS
pass_on lim     r3,last_order
        send_order
        j       sent
