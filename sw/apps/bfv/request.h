/* What a front end needs to fill the bfv_ globals of bfv.elf. */
#pragma once

#include "sw/crypto/bfv/sizes.h"

enum { BFV_REQUEST_SOFTWARE = 0xff }; /* In place of an accelerator's slot. */
