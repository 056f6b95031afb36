; Takes a byte from the uplink, and files each whole record in its queue. A record whose
; words do not add up to 0xFFFF, or whose queue is unknown or full, is rejected.
take_byte
        xio     r0,INPUT+UPLINK
        l       r1,bytes_arrived
        lr      r2,r1
        srl     r2,1
        l       r3,arriving,r2
        sll     r3,8
        orr     r3,r0
        st      r3,arriving,r2
        aisp    r1,1
        st      r1,bytes_arrived
        cim     r1,2*RECORD_WORDS
        jc      lt,listen

        stc     0,bytes_arrived
        lisp    r0,1
        lisp    r1,RECORD_WORDS
add_up  a       r0,arriving-1,r1
        soj     r1,add_up
        lr      r0,r0
        bnz     reject
        l       r8,arriving+HEADER
        andm    r8,0x0F
        cisp    r8,QUEUE_COUNT
        bge     reject
        sll     r8,4
        aim     r8,QUEUES
        l       r0,FILED,r8
        s       r0,TAKEN,r8
        cim     r0,QUEUE_RECORDS
        bge     reject

        record  FILED
        lr      r2,r7
        lisp    r3,RECORD_WORDS
        lim     r4,arriving
        mov     r2,r4
        incm    1,FILED,r8
        stc     0,wake
        stc     0,wake+1
        j       listen

reject  l       r0,arriving+TAG
        report  REJECTED_TAG,REJECTIONS
        j       listen
