//go:build !purego

#include "textflag.h"

// The assembler lacks these. Each works on four lanes, and takes register numbers: d = n op m.
#define SDOT4(m, n, d) WORD $(0x4e809400 | (m)<<16 | (n)<<5 | (d))
#define FADD4(m, n, d) WORD $(0x4e20d400 | (m)<<16 | (n)<<5 | (d))
#define FMUL4(m, n, d) WORD $(0x6e20dc00 | (m)<<16 | (n)<<5 | (d))
#define SCVTF4(n, d) WORD $(0x4e21d800 | (n)<<5 | (d))
#define SHL16(n, d) WORD $(0x4f305400 | (n)<<5 | (d))
#define SSHR16(n, d) WORD $(0x4f300400 | (n)<<5 | (d))

// These widen bytes to 16 bits, and those to 32.
#define SMULL_LOW(m, n, d) WORD $(0x0e20c000 | (m)<<16 | (n)<<5 | (d))
#define SMULL_HIGH(m, n, d) WORD $(0x4e20c000 | (m)<<16 | (n)<<5 | (d))
#define ADDP8(m, n, d) WORD $(0x4e60bc00 | (m)<<16 | (n)<<5 | (d))
#define SADALP(n, d) WORD $(0x4e606800 | (n)<<5 | (d))

// Sums are in V0–V7, and a row of the panel in V16–V23.
#define EACH(do) do(0); do(1); do(2); do(3); do(4); do(5); do(6); do(7)
#define ACCUMULATE(i) SDOT4(24, (16+i), i)
#define ACCUMULATE_WITHOUT_SDOT(i) SMULL_LOW(24, (16+i), 26); SMULL_HIGH(24, (16+i), 27); ADDP8(27, 26, 26); SADALP(26, i)
#define SCALE(i) SHL16(i, i); SSHR16(i, i); SCVTF4(i, i); FMUL4((16+i), i, i); FMUL4(25, i, i)
#define ADD_OLD(i) FADD4((16+i), i, i)

#define LOAD_ROW(from) \
	VLD1.P 64(from), [V16.S4, V17.S4, V18.S4, V19.S4]; \
	VLD1.P 64(from), [V20.S4, V21.S4, V22.S4, V23.S4]

// func screenNEON(out *float32, row *chunk, panel *uint32, panels, steps int, add, hasSDOT bool)
// Its results are the same with SDOT and without.
TEXT ·screenNEON(SB), NOSPLIT, $0-42
	MOVD  out+0(FP), R0
	MOVD  row+8(FP), R1
	MOVD  panel+16(FP), R2
	MOVD  panels+24(FP), R3
	MOVD  steps+32(FP), R4
	MOVBU add+40(FP), R5
	MOVBU hasSDOT+41(FP), R9
	ADD   $128, R1, R6
	VLD1R (R6), [V25.S4]

nextPanel:
	VLD1.P 64(R2), [V0.S4, V1.S4, V2.S4, V3.S4]
	VLD1.P 64(R2), [V4.S4, V5.S4, V6.S4, V7.S4]
	MOVD   R2, R8
	ADD    $128, R2
	MOVD   R1, R6
	MOVD   R4, R7
	CBNZ   R9, step

stepWithoutSDOT:
	VLD1R.P 4(R6), [V24.S4]
	LOAD_ROW(R2)
	EACH(ACCUMULATE_WITHOUT_SDOT)
	SUB     $1, R7
	CBNZ    R7, stepWithoutSDOT
	B       scale

step:
	VLD1R.P 4(R6), [V24.S4]
	LOAD_ROW(R2)
	EACH(ACCUMULATE)
	SUB     $1, R7
	CBNZ    R7, step

scale:
	LOAD_ROW(R8)
	EACH(SCALE)
	CBZ  R5, store
	MOVD R0, R8
	LOAD_ROW(R8)
	EACH(ADD_OLD)

store:
	VST1.P [V0.S4, V1.S4, V2.S4, V3.S4], 64(R0)
	VST1.P [V4.S4, V5.S4, V6.S4, V7.S4], 64(R0)
	SUB    $1, R3
	CBNZ   R3, nextPanel
	RET
