/* A user's program, in C or C++. scripts/check-install.sh builds it through pkg-config. */
#include <fib.h>
#include <fibretry.h>

#include <stdio.h>

int main(void)
{
    fibretry_policy policy;
    if (fibretry_policy_parse(&policy, "fibonacci:cap=1m", NULL, 0, NULL) != FIBRETRY_OK)
        return 1;
    printf("%d ", (int)(fibretry_nominal_delay(&policy, 10) / FIBRETRY_SECOND));

    mpz_t number;
    mpz_init(number);
    const fib_status status = fib_mpz(number, FIB_AUTO, 100, FIB_ALL_THREADS);
    gmp_printf("%Zd\n", number);
    mpz_clear(number);
    return status == FIB_OK ? 0 : 1;
}
