; CDS_A's slow packets: the tape's position and, with dynamics, the report of the attitude
; computer in control. The bus reads them after one engineering packet in every eight, and
; they are sent after the next.
RECORDER        equ     5               ; its terminal
READ_TAPE       equ     (RECORDER<<11)|TRANSMIT_REPORT|2

; The lengths of the packets, with their checksums.
TAPE_WORDS      equ     9
ATTITUDE_WORDS  equ     11+REPORT_WORDS

slow_work
        tb      15,PACKET+1
        bnz     send_reports

; A terminal that does not answer leaves zeros, which no valid reading is.
        lim     r9,long_list
        stc     1,has_read
        stc     0,tape_readout+1
        dl      r0,TICKS
        dst     r0,tape_read_at
        l       r2,GATHERED+RECORDER*STATUS_WORDS
        st      r2,recorder_then
        if      DYNAMICS
        dst     r0,report_read_at
        dl      r0,BACKUP
        dst     r0,control_then
        aisp    r0,FIRST_AACS
        sll     r0,11
        orim    r0,TRANSMIT_REPORT|REPORT_WORDS
        st      r0,report_block+1
        st      r0,report_retry+1
        stc     0,AACS_REPORT
        lm      2,TARGET+1
        stm     2,target_then
        endif
        j       next_packet

send_reports
        l       r0,has_read
        jc      eq,next_packet
        l       r0,tape_readout+1
        l       r1,tape_readout
        dst     r0,tape_position
        lim     r4,TAPE_PACKET
        lisp    r3,TAPE_WORDS-1
        js      r11,send_packet
        if      DYNAMICS
        lim     r4,ATTITUDE_PACKET
        lim     r3,ATTITUDE_WORDS-1
        js      r11,send_packet
        endif
        j       next_packet

; Subroutine, linked by R11: queues the R3 words at R4 for the downlink, and then the word
; that brings their sum to 0xFFFF. It advances the packet's sequence count.
send_packet
        lr      r1,r4
        xorr    r2,r2
a_word  l       r0,0,r1
        aisp    r1,1
        ar      r2,r0
        downlink
        soj     r3,a_word
        lr      r0,r2
        xorm    r0,0xFFFF
        downlink
        l       r0,1,r4
        aisp    r0,1
        orim    r0,UNSEGMENTED
        st      r0,1,r4
        j       0,r11
