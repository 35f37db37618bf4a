// Ends the program, and says where, unless a call gives what it should.
#ifndef CHECK_H
#define CHECK_H

#include <railod.h>
#include <stdio.h>
#include <stdlib.h>

#define REQUIRE(condition) \
    ((condition) ? (void)0 \
                 : (fprintf(stderr, "%s:%d: not so: %s\nThe last error: %s\n", __FILE__, __LINE__, #condition, railod_last_error()), exit(1)))
#define OK(call) REQUIRE((call) == RAILOD_STATUS_OK)
#define COUNT(array) (sizeof(array) / sizeof *(array))

#endif
