/* Runs one Check suite, and closes with the line that ./dev adds up. */
#include "support/fixture.h"

#include <stdio.h>
#include <stdlib.h>

int main(void)
{
    /* Check's four seconds are too few under a sanitizer or on a busy machine. */
    setenv("CK_DEFAULT_TIMEOUT", "120", 0);

    SRunner *runner = srunner_create(make_suite());
    srunner_run_all(runner, CK_ENV);
    int ran = srunner_ntests_run(runner);
    int failed = srunner_ntests_failed(runner);
    srunner_free(runner);

    printf("%d passed, %d failed, 0 skipped\n", ran - failed, failed);
    return ran > 0 && failed == 0 ? EXIT_SUCCESS : EXIT_FAILURE;
}
