#include <Eigen/Core>
#include <cstdio>

int main(int count, char **)
{
    Eigen::MatrixXd heat(64, 64 * count), source(64, 64 * count);
    heat.setConstant(1);
    source.setConstant(2);
    Eigen::MatrixXd total = heat + source;
#pragma ear begin
    heat += 3 * source;
    total(count, 2) = heat(3, count);
#pragma ear end
    printf("%g\n", total.sum());
}
