; Attitude control, for AACS_A and AACS_B. The one that CDS_A's discrete selects runs the
; attitude bus; the other stands by.
;
; In every RTI it estimates the attitude from what the last list read, works out the
; wheels' torques, serves one thruster, and starts the list again. Once a second it also
; makes its report for CDS_A, and reads the tank and the battery. Numbers are 32-bit
; floats in SI units, and a quaternion is w, x, y and z, from the body to the stars.

; Addresses on the attitude bus. Thrusters 0, 2 and 4 turn the craft forwards about x, y
; and z, and 1, 3 and 5 backwards.
GYRO_AT         equ     1
TRACKER_AT      equ     2
WHEELS_AT       equ     3
THRUSTERS_AT    equ     6
THRUSTER_COUNT  equ     6
TANK_AT         equ     12
BATTERY_AT      equ     13

; Bits of a unit's status.
SEES_STARS      equ     2
FIRING          equ     2
ORDERED         equ     4

ISOLATE         equ     1               ; shuts the valve upstream of a thruster
PULSE           equ     100             ; ms
UNLOAD_RTIS     equ     360*8           ; after which an unloading is given up

; The status's last word: a count of its RTIs in control in the high byte, then busy,
; and the count of orders.
ATTITUDE_STATUS equ     IDENTITY

; R0 becomes the 32-bit integer at an address, times a scale.
scaled  macro   place,index,scale
        dl      r2,place,index
        eflt    r0,r2
        fm      r0,scale
        endm

; Copies up to eight words. Each half is one instruction, so the bus never sees a part.
copy    macro   from,to,words
        lm      (words)-1,from
        stm     (words)-1,to
        endm

; Repeats what follows, up to `step`, with R7 at each float of a vector, the last first.
each    macro   length
        lim     r7,2*(length)-2
        endm
step    macro   again
        sisp    r7,2
        jc      ge,again
        endm

; R4 becomes the larger of itself and the size of R0.
largest macro
        local   smaller
        fabs    r0,r0
        fcr     r0,r4
        ble     smaller
        dlr     r4,r0
smaller
        endm

        xio     r0,rdi
        cim     r0,TERMINAL-2
        bez     in_control
        stc     0,has_estimate
        stc     0,GYRO
        stc     0,thruster_status
        stc     0,REPORT
        leave   rti_linkage

; With no gyros it lets the craft coast.
in_control
        l       r0,GYRO
        bnz     stars
        stc     0,has_estimate
        stc     0,TORQUES
        stc     0,TORQUES+2
        stc     0,TORQUES+4
        j       thrusters

; What the tracker saw, as the body's attitude.
stars   each    4
a_part  scaled  TRACKER+1,r7,tracker_scale
        dst     r0,seen,r7
        step    a_part
        lim     r8,seen
        lim     r9,alignment
        js      r11,multiply
        lm      7,product
        stm     7,seen

; The estimate turns by the measured rate for one RTI.
        each    3
a_rate  scaled  GYRO+1,r7,gyro_scale
        dst     r0,RATE,r7
        fm      r0,half_rti
        dst     r0,increment+2,r7
        step    a_rate
        lim     r8,ESTIMATE
        lim     r9,increment
        js      r11,multiply

; It then goes part of the way to what the tracker sees, or all the way the first time.
; R4 adds up their dot product, whose sign says which of q and -q is the nearer.
        dl      r8,zero
        dlr     r10,r8
        l       r0,TRACKER
        andm    r0,SEES_STARS
        bez     blend
        dlr     r4,r8
        each    4
a_term  dl      r0,seen,r7
        fm      r0,product,r7
        far     r4,r0
        step    a_term
        dl      r8,tracker_weight
        l       r0,has_estimate
        bnz     weigh
        dl      r8,one
        stc     1,has_estimate
weigh   dlr     r10,r8
        lr      r4,r4
        bge     blend
        fneg    r10,r10
blend   dl      r4,zero
        each    4
a_blend dl      r0,product,r7
        dlr     r2,r0
        fmr     r2,r8
        fsr     r0,r2
        dl      r2,seen,r7
        fmr     r2,r10
        far     r0,r2
        dst     r0,ESTIMATE,r7
        fmr     r0,r0
        far     r4,r0
        step    a_blend

; One step of Newton's method keeps its length at 1.
        fm      r4,minus_half
        fa      r4,three_halves
        each    4
a_norm  dl      r0,ESTIMATE,r7
        fmr     r0,r4
        dst     r0,ESTIMATE,r7
        step    a_norm

; The error is the turn from the target, the short way round. With no estimate it is
; taken as zero, which only stops the craft.
        lim     r8,FROM_TARGET
        lim     r9,ESTIMATE
        js      r11,multiply
        dl      r4,zero
        dlr     r8,r4
        l       r0,has_estimate
        bez     steer
        each    3
an_error
        dl      r0,product+2,r7
        largest
        step    an_error
        fc      r4,arrived
        bge     wanted_rate
        stc     0,is_turning

; The wanted rate is against the error and in proportion to it, and levels off at the
; turning rate. R8 is that proportion.
wanted_rate
        fm      r4,levelling
        fa      r4,one
        dl      r8,angle_gain
        fdr     r8,r4
        l       r0,product
        bge     steer
        fneg    r8,r8

; A wheel is driven by the excess of the rate, since the body turns the other way. If
; one would pass its limit, all are scaled down, which keeps the axis of the turn.
steer   dl      r4,max_torque
        each    3
a_torque
        dl      r0,product+2,r7
        fmr     r0,r8
        fa      r0,RATE,r7
        fm      r0,rate_gain
        fm      r0,inertia,r7
        dst     r0,torque,r7
        largest
        step    a_torque
        dl      r8,full_scale
        fdr     r8,r4
        each    3
an_order
        dl      r0,torque,r7
        fmr     r0,r8
        fix     r2,r0
        st      r2,TORQUES,r7
        step    an_order

; Fault protection: a thruster that fired with no order is closed off. Otherwise it is
; the next one's turn.
thrusters
        stc     0,thruster_order
        stc     0,thruster_order+1
        l       r6,thruster
        l       r0,thruster_status
        andm    r0,FIRING|ORDERED
        cisp    r0,FIRING
        bnz     next_thruster
        stc     ISOLATE,thruster_order+1
        incm    1,ISOLATIONS
        br      address_thruster
next_thruster
        aisp    r6,1
        cisp    r6,THRUSTER_COUNT
        blt     unload
        lim     r6,0

; While unloading, it fires if the whole craft's momentum about its axis is against it.
; The control law then slows that wheel. It ends after a round in which none fired.
unload  st      r6,thruster
        l       r0,unloading
        bez     address_thruster
        decm    1,unloading
        lr      r7,r6
        andm    r7,6
        lr      r5,r7
        ar      r5,r5
        scaled  WHEELS+1,r5,wheel_scale
        dl      r2,RATE,r7
        fm      r2,inertia,r7
        far     r0,r2
        tbr     15,r6
        bnz     against
        fneg    r0,r0
against fc      r0,unloaded
        bgt     fire
        decm    1,quiet_left
        bgt     address_thruster
        stc     0,unloading
        br      address_thruster
fire    lim     r0,PULSE
        st      r0,thruster_order
        stc     THRUSTER_COUNT,quiet_left

address_thruster
        aisp    r6,THRUSTERS_AT
        sll     r6,11
        lim     r0,RECEIVE|2,r6
        st      r0,THRUSTER_BLOCKS+1
        st      r0,THRUSTER_RETRIES+1
        lim     r0,TRANSMIT|1,r6
        st      r0,THRUSTER_BLOCKS+8+1
        st      r0,THRUSTER_RETRIES+16+1

        lim     r8,ATTITUDE_LIST
        l       r0,HEARTBEAT
        andm    r0,7
        bnz     start_list
        copy    ESTIMATE,REPORT_ESTIMATE,8
        copy    GYRO+1,REPORT_RATE,6
        copy    WHEELS,REPORT_WHEELS,3
        copy    WHEELS+4,REPORT_WHEELS+3,3
        copy    WHEELS+8,REPORT_WHEELS+6,3
        copy    GAUGES,REPORT_GAUGES,5
        l       r0,has_estimate
        sll     r0,8
        orim    r0,REPORT_MADE
        or      r0,ORDERS_DONE
        l       r1,unloading
        bez     store_report
        orim    r0,BUSY
store_report
        st      r0,REPORT
        stc     0,WHEELS
        stc     0,WHEELS+4
        stc     0,WHEELS+8
        stc     0,GAUGES
        stc     0,GAUGES+3
        lim     r8,GAUGE_LIST

; A unit that does not answer leaves a status of zero.
start_list
        stc     0,GYRO
        stc     0,TRACKER
        stc     0,thruster_status
        xio     r8,ATTITUDE_CHIP+POINTER
        setreg  ATTITUDE_CHIP+CONTROL,RUN

        l       r1,ATTITUDE_STATUS
        orim    r1,0xFF
        aisp    r1,1
        or      r1,ORDERS_DONE
        l       r0,is_turning
        or      r0,unloading
        bez     show
        orim    r1,BUSY
show    st      r1,ATTITUDE_STATUS
        leave   rti_linkage

term    macro   operation,left,right
        dl      r2,2*left,r8
        fm      r2,2*right,r9
        operation r0,r2
        endm
row     macro   part,first,second,third
        dl      r0,0,r8
        fm      r0,2*part,r9
        term    first,1,(part^1)
        term    second,2,(part^2)
        term    third,3,(part^3)
        dst     r0,product+2*part
        endm

; Subroutine, linked by R11: multiplies the quaternions at R8 and R9 into `product`.
multiply
        row     0,fsr,fsr,fsr
        row     1,far,far,fsr
        row     2,fsr,far,far
        row     3,far,fsr,far
        j       0,r11

; Carries out the order that R1 points at; see common.inc.
order   lr      r6,r1
        tb      UNLOAD_BIT,1,r6
        bez     aim
        lim     r0,UNLOAD_RTIS
        st      r0,unloading
        stc     THRUSTER_COUNT,quiet_left
        br      count_order

; From modified Rodrigues parameters s, the turn back from the target is
; (1 - s.s, -2s) / (1 + s.s).
aim     dl      r4,one
        each    3
a_word  lr      r2,r7
        srl     r2,1
        ar      r2,r6
        l       r2,1,r2
        sll     r2,1
        flt     r0,r2
        fm      r0,parameter_scale
        dst     r0,FROM_TARGET+2,r7
        fmr     r0,r0
        far     r4,r0
        step    a_word
        dl      r8,minus_two
        fdr     r8,r4
        fneg    r0,r8
        fs      r0,one
        dst     r0,FROM_TARGET
        each    3
an_axis dl      r0,FROM_TARGET+2,r7
        fmr     r0,r8
        dst     r0,FROM_TARGET+2,r7
        step    an_axis
        stc     1,is_turning
        tb      RESUME_BIT,3,r6
        jc      ne,next

count_order
        l       r0,0,r6
        st      r0,ORDER_TAG
        count   ORDERS_DONE
        j       next

zero            dataf   0.0
one             dataf   1.0
minus_half      dataf   -0.5
three_halves    dataf   1.5
minus_two       dataf   -2.0
half_rti        dataf   0.0625
gyro_scale      dataf   1e-9
tracker_scale   dataf   9.313225746154785e-10   ; 2^-30
wheel_scale     dataf   1.6e-5          ; N m s for a count: 0.16 kg m2, and 1e-4 rad/s
parameter_scale dataf   3.0517578125e-5 ; 2^-15
full_scale      dataf   32767.0
alignment       dataf   0.0,-1.0,0.0,0.0        ; the tracker is turned half way round x
max_torque      dataf   0.4
inertia         dataf   6000.0,5500.0,3500.0

; The vector part of a quaternion is half the angle.
tracker_weight  dataf   0.1
angle_gain      dataf   0.1             ; 0.05 a second
levelling       dataf   16.666667       ; that gain, over the turning rate of 0.006 rad/s
rate_gain       dataf   0.4             ; a second
arrived         dataf   2.5e-4          ; 0.03 degree
unloaded        dataf   0.3             ; N m s, which is two pulses

ATTITUDE_CODE_END
        org     0x2500
ESTIMATE        dataf   1.0,0.0,0.0,0.0
FROM_TARGET     dataf   1.0,0.0,0.0,0.0
increment       dataf   1.0,0.0,0.0,0.0
seen            block   8
product         block   8
RATE            block   6
torque          block   6
has_estimate    data    0
is_turning      data    0
unloading       data    0               ; RTIs until it is given up
quiet_left      data    0               ; thrusters still to find nothing to do
thruster        data    0               ; the one that the list serves
ISOLATIONS      data    0
ORDERS_DONE     data    0               ; advances just after the tag is set
ORDER_TAG       data    0

; What the list sends and reads.
TORQUES         block   6               ; every other word
thruster_order  block   2
thruster_status block   1
GYRO            block   7
TRACKER         block   9
WHEELS          block   12              ; every fourth word

; Each message has a block for channel A here, and two for its retry on B further on.
messages macro  block_for
        block_for 0,WHEELS_AT,RECEIVE|1,TORQUES
        block_for 1,WHEELS_AT+1,RECEIVE|1,TORQUES+2
        block_for 2,WHEELS_AT+2,RECEIVE|1,TORQUES+4
        block_for 3,GYRO_AT,TRANSMIT|7,GYRO
        block_for 4,TRACKER_AT,TRANSMIT|9,TRACKER
        block_for 5,WHEELS_AT,TRANSMIT|3,WHEELS
        block_for 6,WHEELS_AT+1,TRANSMIT|3,WHEELS+4
        block_for 7,WHEELS_AT+2,TRANSMIT|3,WHEELS+8
        block_for 8,THRUSTERS_AT,RECEIVE|2,thruster_order
        block_for 9,THRUSTERS_AT,TRANSMIT|1,thruster_status
        endm
first_try macro number,address,kind,place
        data    SEND_ON_A,((address)<<11)|(kind),0,place,0,0,RETRY_LIST+16*number,0
        endm
second_try macro number,address,kind,place
        data    SEND_ON_B,((address)<<11)|(kind),0,place,0,0,0,0
        data    RESUME,0,0,0,0,0,0,0
        endm

ATTITUDE_LIST
        messages first_try
        data    END_LIST
RETRY_LIST
        messages second_try
THRUSTER_BLOCKS equ     ATTITUDE_LIST+8*8
THRUSTER_RETRIES equ    RETRY_LIST+16*8

; The list of every eighth RTI reads the tank and the battery first.
GAUGE_LIST
        data    SEND_ON_A,(TANK_AT<<11)|TRANSMIT|3,0,GAUGES,0,0,gauge_retries,0
        data    SEND_ON_A,(BATTERY_AT<<11)|TRANSMIT|2,0,GAUGES+3,0,0,gauge_retries+16,0
        data    GO_TO,0,0,0,0,0,ATTITUDE_LIST,0
gauge_retries
        second_try 0,TANK_AT,TRANSMIT|3,GAUGES
        second_try 1,BATTERY_AT,TRANSMIT|2,GAUGES+3
GAUGES          block   5

; The report, after the chip's two words. Its first word has REPORT_MADE, `has_estimate` in
; the high byte, BUSY while unloading, and the count of orders. The readings of the wheels
; and the gauges each begin with that unit's status.
REPORT_MADE     equ     0x8000
REPORT_MESSAGE  block   2
REPORT          block   1
REPORT_ESTIMATE block   8
REPORT_RATE     block   6
REPORT_WHEELS   block   9
REPORT_GAUGES   block   5

        org     ATTITUDE_CODE_END
