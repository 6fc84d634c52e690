#include <cstdio>

#include "scale.h"

int main()
{
    std::vector<float> values(100, 2);
    scale_all(values, 3);
    int errors = 0;
    for (float value : values)
        errors += value != 6;
    printf("%d errors\n", errors);
}
