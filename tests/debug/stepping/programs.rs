//! One program in each way of calling a subroutine that the debugger knows.
//!
//! In each, a loop calls `OUTER` at the label `CALL1`, and goes on at `BACK1`. `OUTER` calls
//! `INNER` at `CALL2`, and goes on at `BACK2`. `INNER` adds one to R12 at the label `DEEP`.

/// The 1802's calls by `SEP`, with a register for each subroutine. A subroutine begins after the
/// `SEP` that leaves it, and `INNER` takes a byte of argument.
pub const SEP_CALLS: &str = "
        LOAD    3,MAIN
        SEP     3
MAIN    LOAD    7,OUTER
        LOAD    8,INNER
CALL1   SEP     7
BACK1   INC     10
        BR      CALL1
        SEP     3
OUTER   INC     11
CALL2   SEP     8
        BYTE    5
BACK2   BR      OUTER-1
        SEP     7
INNER   LDA     7
DEEP    INC     12
        BR      INNER-1
";

/// The 1802's standard call and return technique, from RCA's manual MPM-201. `OUTER` lies straight
/// after the loop that calls it.
pub const STANDARD_CALLS: &str = "
        LOAD    2,0FFFH
        LOAD    4,CALLER
        LOAD    5,RETURNER
        LOAD    3,CALL1
        SEP     3
CALL1   CALL    OUTER
BACK1   INC     10
        BR      CALL1
OUTER   INC     11
CALL2   CALL    INNER
        BYTE    5
BACK2   RETN
INNER   LDA     6
DEEP    INC     12
        RETN
        SEP     3
CALLER  SEX     2
        GHI     6
        STXD
        GLO     6
        STXD
        GHI     3
        PHI     6
        GLO     3
        PLO     6
        LDA     6
        PHI     3
        LDA     6
        PLO     3
        BR      CALLER-1
        SEP     3
RETURNER GHI    6
        PHI     3
        GLO     6
        PLO     3
        SEX     2
        INC     2
        LDXA
        PLO     6
        LDX
        PHI     6
        BR      RETURNER-1
";

/// The 1802's calls by `MARK` and `RET`.
pub const MARK_CALLS: &str = "
        LOAD    2,0FFFH
        LOAD    7,OUTER
        LOAD    8,INNER
AGAIN   MARK
CALL1   SEP     7
BACK1   DEC     2
        BR      AGAIN
        RET
OUTER   INC     11
        MARK
CALL2   SEP     8
BACK2   DEC     2
        SEX     2
        INC     2
        BR      OUTER-1
        RET
INNER   SEX     2
DEEP    INC     12
        INC     2
        BR      INNER-1
";

/// The 1750A's calls: `SJS` keeps its return address on the stack, and `JS` in a register.
pub const CALLS_1750A: &str = "
        lim     r15,0xFFF
call1   sjs     r15,outer
back1   aisp    r10,1
        br      call1
outer   aisp    r11,1
call2   js      r2,inner
        data    5
back2   urs     r15
inner   l       r3,0,r2
deep    aisp    r12,1
        j       1,r2
";
