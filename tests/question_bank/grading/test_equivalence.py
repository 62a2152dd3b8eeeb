"""A response is correct when it has the key's value wherever the key has one, stray points aside.

Each row is `domains :: key :: response`. In the domains, x+ is positive, x- negative, n# an integer,
x[0,1] an interval, and a bare name is real.
"""

import json
import re
from concurrent.futures import ThreadPoolExecutor

import pytest

from question_bank.grading import prepare

EQUAL = """
x+ :: x^100 :: exp(100 ln x)
x+ :: x^1000 :: (x^10)^100
x :: x^1001 :: x*x^1000
x+ :: x^1000000 :: (x^1000)^1000
x :: (x+1)^7 :: x^7+7x^6+21x^5+35x^4+35x^3+21x^2+7x+1
x :: (x-1)^10 :: x^10-10x^9+45x^8-120x^7+210x^6-252x^5+210x^4-120x^3+45x^2-10x+1
x[0.999,1.001] :: (x-1)^6 :: x^6-6x^5+15x^4-20x^3+15x^2-6x+1
x :: (x^2-1)^50 :: (x-1)^50 (x+1)^50
x+ :: (1+x)^365 :: exp(365 ln(1+x))
x+ :: x^(-200) :: 1/x^200
x+ :: x^x^x :: exp(exp(x ln x) ln x)
x+ y+ :: (x*y)^500 :: x^500 y^500
:: sqrt(3+2*sqrt(2)) :: 1+sqrt(2)
:: sqrt(5+2*sqrt(6)) :: sqrt2+sqrt3
:: (2+sqrt(5))^(1/3)+(2-sqrt(5))^(1/3) :: 1
:: (2^(1/3)-1)^(1/3) :: (1/9)^(1/3)-(2/9)^(1/3)+(4/9)^(1/3)
x+ :: sqrt(x*sqrt(x*sqrt(x))) :: x^(7/8)
x+ :: sqrt(x+1+2*sqrt(x)) :: 1+sqrt(x)
x+ :: sqrt(x+1-2*sqrt(x)) :: |1-sqrt(x)|
x+ :: sqrt(x+2*sqrt(x-1)) :: 1+sqrt(x-1)
x[1,2] :: sqrt(x+2*sqrt(x-1))+sqrt(x-2*sqrt(x-1)) :: 2
x+ :: sqrt(x+1)-sqrt(x) :: 1/(sqrt(x+1)+sqrt(x))
x :: ln(x+sqrt(x^2+1)) :: -ln(sqrt(x^2+1)-x)
x+ y+ :: sqrt(x+y+2*sqrt(x*y)) :: sqrt(x)+sqrt(y)
x y :: sqrt(x^2-2*x*y+y^2) :: |x-y|
x :: sqrt(x^2-1000*x+250000) :: |x-500|
x[1,1.000001] :: ln(x^2) :: 2 ln x
x[0,1e-9] :: ln(1+x) :: log1p(x)
x[0,1e-9] :: exp(2*x)-1 :: (e^x-1)(e^x+1)
x[1e-30,2e-30] :: (1+x)^2 :: 1+2x+x^2
x[1e9,1000000001] :: x^2-1e18 :: (x-1e9)(x+1e9)
x[700,800] :: exp(2*x)/exp(x) :: e^x
x[1e6,2e6] :: ln(exp(x)*2) :: x+ln2
x[-3,-2] :: abs(x) :: -x
x[499,500] :: 500-x :: |x-500|
x[0,100] :: ln(1-x/100) :: ln(100-x)-ln(100)
x[-1,1] :: sqrt(1-x^2) :: sqrt(1-x)sqrt(1+x)
x :: sqrt(1-x^2) :: sqrt(1-x)sqrt(1+x)
x :: sqrt(1-(x-500)^2) :: sqrt((501-x)(x-499))
x :: sqrt(1e-6-(x-7.3)^2) :: sqrt((7.301-x)(x-7.299))
x+ :: ln(x-1000000) :: ln(x/1000-1000)+ln(1000)
x+ :: ln(ln(ln(x))) :: ln(ln(ln(x^2)/2))
x+ :: ln(ln(x)-50) :: ln(ln(x/e^50))
x :: ln(x/(1-x)) :: ln x - ln(1-x)
x :: ln(x-1)+ln(x+1) :: ln(x^2-1)
x y :: ln(x)+ln(y) :: ln(xy)
x :: 2*ln(x) :: ln(x^2)
x :: ln(x^2) :: 2ln|x|
x :: sqrt(x)^2 :: x
x :: exp(ln(x)) :: |x|
x y :: x^y :: exp(y ln x)
a+ b+ c+ d+ f+ :: ln(a*b^2*c^3/(d*sqrt(f))) :: ln a + 2ln b + 3ln c - ln d - ln(f)/2
a b c d f :: exp(a+b-c+d*f) :: e^a e^b (e^d)^f/e^c
a b c d f :: abs(a*b*c*d*f) :: |a||b||c||d||f|
a b c d f :: ln((a*b*c*d*f)^2) :: 2ln|a|+2ln|b|+2ln|c|+2ln|d|+2ln|f|
a b c d f :: abs(a-1)+abs(b-2)+abs(c-3)+abs(d-4)+abs(f-5) :: |1-a|+|2-b|+|3-c|+|4-d|+|5-f|
a b c d f :: abs(a+b+c+d+f) :: sqrt((f+d+c+b+a)^2)
a b c d f :: abs(a*b-c)*abs(d-f) :: |(ab-c)(f-d)|
a b c x+ z+ :: exp(a+b*ln(x)+c*ln(z)) :: e^a x^b z^c
a b c x y :: ln(a+b*x+c*y) :: ln(2a+2bx+2cy)-ln2
n# :: (-1)^(2*n) :: 1
n# :: (-1)^n :: (-1)^(-n)
n# :: (-1)^(n*(n+1)) :: 1
n# :: (-1)^(n^2) :: (-1)^n
n# :: (-2)^n :: (-1)^n 2^n
n# :: abs(n^2-n) :: n^2-n
n# :: abs((n-40)*(n-41)) :: (n-40)(n-41)
n# :: n+1 :: (n^2-1)/(n-1)
n# :: n+3 :: (n^2-9)/(n-3)
n# :: 1 :: n/n
n# :: 2^n+2^n :: 2^(n+1)
n# x :: x^(2*n) :: (x^2)^n
n# x+ :: ln(x^n) :: n ln x
n# m# :: (-1)^(n+m) :: (-1)^(n-m)
n# m# :: n+m :: (n^2-m^2)/(n-m)
n# :: ln(n^2) :: 2ln|n|
x- :: abs(x) :: -x
x- :: sqrt(x^2) :: -x
x- :: ln(x^2) :: 2ln(-x)
x- y- :: ln(x*y) :: ln(-x)+ln(-y)
x- y+ :: abs(x-y) :: y-x
x- :: x :: (x^3)^(1/3)
x :: x :: (x^(1/3))^3
x :: x :: cbrt(x^3)
x :: x^(2/3) :: (x^2)^(1/3)
x :: x^(1/5) :: x^0.2
x :: (-x)^(1/3) :: -x^(1/3)
:: -2 :: (-8)^(1/3)
x :: x+1 :: (x^2-1)/(x-1)
x y :: x+y :: (x^2-y^2)/(x-y)
x :: 1 :: x/x
x :: 1 :: x^0
x :: x/abs(x) :: |x|/x
x :: abs(abs(x-3)-2) :: |2-|3-x||
x :: abs(x-1e-9) :: sqrt((x-1e-9)^2)
x+ :: abs(x-1e200) :: |1e200-x|
x+ :: abs(ln(x)-1000) :: |ln(e^1000/x)|
x+ :: abs(ln(x)) :: |ln(1/x)|
x :: abs(exp(x)-2) :: 2|1-e^x/2|
x :: abs(x^2+x+1) :: x^2+x+1
x :: abs(x^2-6*x+9.001) :: x^2-6x+9.001
x :: abs(exp(x)-1-x) :: e^x-1-x
x+ :: abs(x-1-ln(x)) :: x-1-ln x
x+ y+ :: abs(x+y-2*sqrt(x*y)) :: (sqrt x - sqrt y)^2
x :: ln(exp(1000*x)) :: 1000x
x :: 1000*x :: ln(e^(500x) e^(500x))
x :: exp(1000*x)/exp(999*x) :: e^x
x :: x :: ln(ln(exp(exp(x))))
x[10,20] :: exp(exp(x)) :: ln(exp(exp(exp(x))))
x :: exp(x+1000) :: e^x e^1000
x :: exp(-x-5000) :: e^(-x)/e^5000
x :: ln(1+exp(1000*x)) :: 1000x+ln(1+exp(-1000x))
x[1,2] :: ln(1+exp(100*x)) :: 100x+ln(1+exp(-100x))
x[1,2] :: ln(1+exp(1000*x)) :: 1000x+ln(1+exp(-1000x))
x :: x :: (x+1e20)-1e20
x :: x :: (x+1e300)-1e300
x :: x :: x+1e999-1e999
x :: 2*x+1 :: (x+1+1e10)^2-(x+1e10)^2-2e10
x :: 1 :: ((e^x+e^-x)/2)^2-((e^x-e^-x)/2)^2
x[30,40] :: 1 :: ((e^x+e^-x)/2)^2-((e^x-e^-x)/2)^2
x :: x+1e-30 :: 1e-30+x
x+ :: ln(x)+1e-30 :: ln(x e^(1e-30))
x :: x+exp(-100000) :: x+exp(-50000)^2
x :: x+exp(-1000*(x-7.3)^2) :: x+exp(-(x-7.3)^2)^1000
x :: 1e-200*x :: x/10^200
x :: 1e400*x :: 10^400 x
x :: 0.1*x+0.2*x :: 0.3x
x :: 1.23456789012345*x :: 123456789012345x/10^14
x :: 0 :: 0x
x+ :: 0 :: sqrt(ln(x^2)-2ln x)
x+ :: 0 :: x(ln(2x)-ln2-ln x)
x+ :: 0 :: (ln(2x)-ln2-ln x)^2
x+ :: 1 :: exp(ln(2x)-ln2-ln x)
x+ :: x :: x^(ln(8)/ln(2)-2)
x :: x^3 :: x^(ln(8)/ln(2))
:: 0 :: ln(1)
:: 1 :: 0.1*10
:: 2^0.5 :: sqrt(2)
:: 9^9^9 :: 3^(2*9^9)
x+ b+ :: ln(x)/ln(b) :: log(x, b)
x+ b+ :: log(x, b) :: 1/log_x(b)
x+ y+ :: x^ln(y) :: y^ln x
a b x :: 100*(exp(a+b*(x+1))/exp(a+b*x)-1) :: 100(e^b-1)
b p :: b*ln(1+p/100) :: b(ln(100+p)-ln100)
b p :: 100*((1+p/100)^b-1) :: 100exp(b ln(1+0.01p))-100
x :: exp(6.79+0.424*x) :: e^6.79 (e^0.424)^x
x+ :: -306.7+106.4*log2(x) :: 106.4ln(x)/ln(2)-306.7
x :: exp(1.188730+0.074802*x)-1 :: exp(1.18873)exp(0.074802x)-1
x+ :: x^50/x^49 :: x
x+ :: ln(x^5000) :: 5000 ln x
x :: (1+x^2)^300 :: exp(300ln(1+x^2))
x+ y+ :: (x/y)^(1e6) :: x^1e6/y^1e6
x+ :: 2^(2^x) :: 4^(2^(x-1))
x[1e-12,1e-11] :: (exp(x)-1)/x :: expm1(x)/x
x[1e100,2e100] :: sqrt(x^2+x)-x :: x/(sqrt(x^2+x)+x)
x[-1e-9,1e-9] :: abs(x) :: sqrt(x^2)
x[0,1e6] :: ln(x+1) :: ln(2x+2)-ln2
x[-1e6,1e6] :: exp(x)^2 :: e^(2x)
x[0.49,0.51] :: abs(x-0.5) :: sqrt(x^2-x+0.25)
x[0,1] :: abs(x-1) :: 1-x
x[0,1] :: abs(x*(1-x)) :: x-x^2
x[0,0.1] :: abs(x-0.1) :: 0.1-x
x[0.3,0.7] :: sqrt((x-0.3)*(0.7-x)) :: sqrt(x-0.3)sqrt(0.7-x)
x[0.1,0.3] :: abs(3*x-0.3) :: 3x-0.3
x[0.1,0.7] :: ln(x-0.1) :: ln(10x-1)-ln10
x[1,2] :: abs(ln(x)) :: ln x
p[0,1] :: ln(p/(1-p)) :: -ln(1/p-1)
p+ :: ln(1-p/100) :: ln(100-p)-ln(100)
p+ :: 100*(1/(1-p/100)-1) :: 100p/(100-p)
x+ :: sqrt(2+sqrt(2+sqrt(2+x))) :: (2+(2+(2+x)^.5)^.5)^.5
x :: sqrt(2-sqrt(2-sqrt(2-x))) :: (2-(2-(2-x)^.5)^.5)^.5
x :: sqrt((x^2+1)^2-4*x^2) :: |x-1||x+1|
x :: sqrt(x^4) :: x^2
x y :: (abs(x+y)+abs(x-y))/2 :: (|x|+|y|+||x|-|y||)/2
x y z :: abs(x-y)+abs(y-z)+abs(z-x) :: sqrt((x-y)^2)+sqrt((z-y)^2)+sqrt((x-z)^2)
a b c x y :: ln(abs(a*x+b*y+c)) :: ln((ax+by+c)^2)/2
a b c x y :: sqrt(a*b)*sqrt(c*x*y) :: sqrt(abcxy)
a b c x y :: ln(a)+ln(b)+ln(c)+ln(x)+ln(y) :: ln(abcxy)
a b c x y :: ln(a-b)+ln(b-c)+ln(c-x)+ln(x-y) :: ln((a-b)(b-c)(c-x)(x-y))
a+ b+ c+ x+ y+ :: log(a*b, c)*log(c, x*y) :: ln(ab)/ln(xy)
a+ b+ x+ :: log(x, a)*log(a, b) :: log(x, b)
a b x y :: (a*x)^(b*y) :: exp(by ln(ax))
n# :: abs(2*n-1) :: sqrt(4n^2-4n+1)
n# :: abs(2*n-1)+abs(2*n+1) :: |2n+1|+|1-2n|
n# :: ln(n) :: ln(n^3)/3
n# :: ln(n-100) :: ln(2n-200)-ln2
n# :: sqrt(9-n^2) :: sqrt(3-n)sqrt(3+n)
n# r+ :: (1+r)^n :: exp(n ln(1+r))
n# :: (-1)^n :: 1/(-1)^n
n# :: (-8)^(n/3) :: (-2)^n
x- n# :: x^n :: (-1)^n (-x)^n
x :: 1/(1+exp(-1000*x)) :: e^(1000x)/(1+e^(1000x))
x :: exp(-x^2*1e6) :: exp(-1000x^2)^1000
x+ :: exp(exp(exp(x))) :: exp(exp(exp(x/2)^2))
x+ :: ln(1+1e-20*x) :: ln(1e20+x)-20ln10
x+ :: 1e-300*1e-300*x :: 1e-600x
x :: x^2 :: |x|^2
x :: 0 :: |x|^2-x^2
x :: abs(x)^3 :: x^2|x|
x :: 2^x :: 2^x+0/x
"""

DIFFERENT = """
x+ :: x^100 :: x^101
x+ :: x^1000 :: x^1001
x+ :: x^1000000 :: x^1000001
x :: x^100 :: x^100+1
x :: x^1000 :: x^1000+x
x[2,3] :: x^100 :: x^100+1
x[2,3] :: x^2000 :: x^2000+1
x[0,0.5] :: 1 :: 1+x^200
x[0,1] :: x :: x+x^5000
x :: x^1001 :: |x|^1001
x :: (x+1)^7 :: x^7+7x^6+21x^5+35x^4+35x^3+21x^2+7x
x+ :: exp(x) :: (1+x/1e15)^1e15
x+ :: exp(x) :: (1+x/10^40)^(10^40)
x+ :: ln(x) :: 1e20(x^(1e-20)-1)
x+ :: sqrt(x+1-2*sqrt(x)) :: 1-sqrt(x)
x+ :: sqrt(x+1-2*sqrt(x)) :: sqrt(x)-1
x+ :: sqrt(x+2*sqrt(x-1))+sqrt(x-2*sqrt(x-1)) :: 2
x+ :: sqrt(x+2*sqrt(x-1))+sqrt(x-2*sqrt(x-1)) :: 2sqrt(x-1)
x+ :: sqrt(x^2-1000*x+250000) :: 500-x
x+ :: 500-x :: sqrt(x^2-1000x+250000)
x+ :: 500-x :: ((x-500)^4)^(1/4)
x+ :: ln(500-x)+0*x :: ln(501-x)
x y :: sqrt(x^2-2*x*y+y^2) :: x-y
x+ y+ :: sqrt(x^2-2000*x*y+1000000*y^2) :: 1000y-x
:: sqrt(3-2*sqrt(2)) :: 1-sqrt(2)
:: exp(pi*sqrt(163)) :: 640320^3+744
:: pi :: ln(640320^3+744)/sqrt(163)
:: pi :: 245850922/78256779
:: e :: (1+9^(-4^3))^(3^(2^7))
x[0,1e-9] :: ln(1+x) :: x
x[0,1e-9] :: exp(x) :: 1+x+x^2/2
x[0,1e-5] :: exp(x) :: (2+x)/(2-x)
x[0,0.001] :: x :: (8(e^x-e^-x)-(e^(2x)-e^(-2x)))/12
x[0,0.01] :: exp(x) :: 1+x(1+x/2(1+x/3(1+x/4(1+x/5(1+x/6(1+x/7(1+x/8)))))))
x[0,0.1] :: ln(1+x) :: x-x^2/2+x^3/3-x^4/4+x^5/5-x^6/6+x^7/7-x^8/8+x^9/9-x^10/10+x^11/11-x^12/12+x^13/13
x[0,1] :: exp(x) :: (1680+840x+180x^2+20x^3+x^4)/(1680-840x+180x^2-20x^3+x^4)
x[1e-30,2e-30] :: (1+x)^2 :: 1+2x
x[1,1.000001] :: ln(x) :: 2(x-1)/(x+1)
x[1e9,1000000001] :: sqrt(x^2+1) :: x
x[1,2] :: 1000*x :: ln(exp(1000x)+1)
x[100,200] :: 1000*x :: ln(exp(1000x)+1)
x[1,2] :: x :: x+exp(-50x)
x[10,20] :: x :: x+exp(-50x)
x[499,500.001] :: 500-x :: |x-500|
x[0,1] :: 0.999999-x :: |x-0.999999|
x[0,1] :: x-1e-7 :: |x-1e-7|
x[0,1] :: 1-x :: sqrt(1-x)sqrt(0.9999-x)sqrt(1-x)/sqrt(0.9999-x)
x :: sqrt(1-(x-500)^2) :: 1-(x-500)^2
x :: sqrt(1e-6-(x-7.3)^2) :: 0
x+ :: ln(x-1000000) :: ln(x)
x+ :: ln(ln(x)-50) :: ln(ln(x))
x :: ln(x^2-1) :: ln(x-1)+ln(x+1)
x y :: ln(x*y) :: ln x+ln y
x y :: sqrt(x*y) :: sqrt(x)sqrt(y)
x :: ln(x^2) :: 2ln x
x :: x :: sqrt(x)^2
x :: x :: exp(ln x)
x+ :: x :: exp(ln(x-1e-6))+1e-6
x+ :: x :: x+0sqrt(1e6-x)
x+ :: x :: x+0ln((x-3)(x-3.001))
x+ :: 1 :: (|x-50|-x+50)/(|x-50|-x+50)
x :: x^(1/3) :: exp(ln(x)/3)
x :: x^(1/3) :: |x|^(1/3)
x :: x :: (x^6)^(1/6)
x :: x^3 :: (x^2)^(3/2)
a+ b+ c+ d+ f+ :: ln(a*b^2*c^3/(d*sqrt(f))) :: ln a + 2ln b + 3ln c - ln d + ln(f)/2
a b c d f :: a*b*c*d*f :: |abcdf|
a b c d f :: a+b+c+d+f :: a+b+c+d+|f|
a b c d f :: a+b+c+d+f :: a+b+c+f+f
a b c d f :: 0 :: (|a|-a)(|b|+b)(|c|-c)(|d|-d)(|f|+f)
a+ b+ c+ d+ f+ :: 0 :: (|a-10|+a-10)(|b-20|+b-20)(|c-30|+c-30)(|d-40|+d-40)(|f-50|+f-50)
a[0,1] b[0,1] c[0,1] d[0,1] f[0,1] :: 4.99-a-b-c-d-f :: |a+b+c+d+f-4.99|
a+ b+ c+ d+ f+ :: a+b+c+d+f-0.001 :: |a+b+c+d+f-0.001|
a+ b+ c+ d+ f+ :: a*b*c*d*f :: abcdf+1e-12
x y :: (x-30)^2+(y-40)^2-0.01 :: |(x-30)^2+(y-40)^2-0.01|
x y :: ln(x)-log((x/y)^2+1, 3) :: 1-|ln x-log((x/y)^2+1, 3)-1|
x+ y+ :: 1e6*y-x :: |x-1e6y|
x+ y+ :: x+y :: x+y+|x-1000y|+x-1000y
n# :: (-1)^n :: 1
n# :: (-1)^n :: -1
n# :: (-1)^(n*(n-1)/2) :: (-1)^n
n# :: n :: |n|
n# :: n^2-0.5 :: |n^2-0.5|
n# :: (n-40)*(n-42) :: |(n-40)(n-42)|
n# :: 500-n :: |n-500|
n# :: n :: n+(n^2-9)(n^2-36)1e-60
n# :: ln(log10(n^2+1)) :: ln(log10(n^2+1))(1+1e-60)
n# :: ln(sqrt(n^2+1)-n^2) :: ln(sqrt(n^2+1)-n^2)(1+1e-60)
n# :: 2^n :: n^2
n# :: n :: n+(n-3)(n+4)(n-10)
n# :: 1 :: ((-1)^n+1)/((-1)^n+1)
n# x :: x^n :: |x|^n
n# x :: x^n :: exp(n ln x)
n# m# :: (-1)^(n*m) :: (-1)^n
n# m# :: (-1)^(n+m) :: 1
n# m# :: (-1)^(n+m) :: -1
x- :: x :: |x|
x- :: x+1000 :: |x+1000|
x- :: -x-1e-5 :: |x+1e-5|
x+ :: 1e6-x :: |x-1e6|
x+ :: 500-x :: |x-500+sqrt(ln 6-ln 2-ln 3)|
x+ :: 500-x :: |x+1e20-1e20-500|
x :: 0.5-exp(-1e4*(x-70)^2) :: |0.5-exp(-1e4(x-70)^2)|
x+ :: 1e15-x :: |x-1e15|
x+ :: 1e60-x :: |x-1e60|
x+ :: 1e200-x :: |x-1e200|
x+ :: x-1e-12 :: |x-1e-12|
x+ :: x-1e-200 :: |x-1e-200|
x+ :: exp(20)-x :: |x-e^20|
x+ :: 37*41*43-x :: |x-37*41*43|
x+ :: 50-ln(x) :: |ln x-50|
x+ :: ln(x)+50 :: |ln x+50|
x+ :: 1000-ln(x) :: |ln x-1000|
x+ :: 10-ln(ln(x+3)) :: |ln(ln(x+3))-10|
x+ :: 1e300-exp(x) :: |e^x-1e300|
x+ :: 1000-sqrt(x) :: |sqrt(x)-1000|
x+ :: (x-3)*(x-3.001) :: |(x-3)(x-3.001)|
x+ :: x^2-6.001*x+9.003 :: |x^2-6.001x+9.003|
x+ :: x^2-1400*x+489999.99 :: |x^2-1400x+489999.99|
x :: exp(x)-x-1.0001 :: |e^x-x-1.0001|
x+ :: x-ln(x)-1.000001 :: |x-ln x-1.000001|
x+ :: abs(x-7.1) :: |x-7.1|(x-7.2)(x-7.3)/|(x-7.2)(x-7.3)|
x+ :: abs(x-500) :: |x-500.0001|
x+ :: abs(x-500)+abs(x-501) :: |2x-1001|
x+ :: x :: x+|0.001-|x-7.3||+0.001-|x-7.3|
x+ :: x :: x+|1-|x-12345||+1-|x-12345|
x :: x :: x+1e-30(|x|-x)
x+ :: x :: x+1e-20(|x-900|+x-900)
x :: x :: x+1e-15
x :: x :: x+1e-30
x :: x :: x+1e-100
x :: x :: x+1e-400
x+ :: ln(x) :: ln(x)+1e-9999
x+ y+ :: ln(x*y) :: ln x+ln y+1e-999999
x :: x :: x(1+1e-20)
x :: x :: 1.00000000000000000000000000000000000000000001x
x :: x :: x+exp(-1000)
x :: x :: x+exp(-1000000)
x :: x :: x exp(exp(-100))
x :: x :: x exp(exp(-100000))
x+ :: x :: x^(1+1e-25)
x :: x :: x+exp(-1000(x-7.3)^2)
x :: x :: x+exp(-1e9(x-123.456)^2)
x+ :: x :: x+1e-6exp(-1e6 ln(x/77)^2)
x :: x :: x+1/(1+1e30(x-7)^2)
x :: x :: x+exp(-1e6(x-70)^2)-exp(-1e6(x+70)^2)
x :: x+exp(-1e6*(x-70)^2) :: x
x :: x+exp(-1e6*(x-70)^2) :: x+exp(-1e6(x-71)^2)
x y :: x*y :: xy+exp(-1e4((x-30)^2+(y+20)^2))
x :: exp(x+1000) :: e^(x+1000)+1
x :: exp(-x-5000) :: 0
x :: exp(-x-5000) :: exp(-x-5001)
x :: 1e20+x :: 1e20
x :: 1e300+x :: 1e300+2x
x :: 1e-200*x :: 0
x :: x :: (x+1e20)-1e20+1e-5
x :: 0 :: 1e-999999
x+ :: 0 :: ln(2x)-ln2-ln x+1e-25
x[0,1] :: abs(x-0.5) :: |x-0.5000001|
x[0,1e6] :: x-1 :: |x-1|
x[0,1e6] :: 999999-x :: |x-999999|
x[-1e6,1e6] :: x :: x+exp(-x^2*1e4)
x[-0.001,1] :: x :: |x|
x[-1e-12,1000] :: x :: sqrt(x^2)
x+ :: x :: x+exp(-1/x-1000)
x+ :: ln(1+exp(x)) :: x
x+ :: sqrt(x^2+1e-40) :: x
x+ :: x :: x+(1+|x-77|-|x-78|)1e-9
x+ :: exp(x)-x^10 :: |e^x-x^10|
x+ :: x^100-exp(x) :: |x^100-e^x|
x+ :: x^3-21.6*x^2+155.51*x-373.176 :: |x^3-21.6x^2+155.51x-373.176|
x+ :: (x^2-14.5*x+52.56)*(x+1) :: |x^3-13.5x^2+38.06x+52.56|
x+ :: 1/(x-7)+1e4 :: |1/(x-7)+1e4|
x+ :: 1e6-1/(x-7)^2 :: |1e6-1/(x-7)^2|
x+ :: (x+3)/(x-1234.5) :: -|(x+3)/(x-1234.5)|
x+ y+ :: x*y-1e-9 :: |xy-1e-9|
x+ y+ :: 1e-3-(x-y)^2*0-1e-3+(x-y)^2-1e-8 :: |(x-y)^2-1e-8|
x+ y+ z+ :: (x-5)^2+(y-6)^2+(z-7)^2-0.001 :: |(x-5)^2+(y-6)^2+(z-7)^2-0.001|
x y :: (x+y-10)^2+(x-2*y)^2-0.01 :: |(x+y-10)^2+(x-2y)^2-0.01|
a b c x y :: ln(a*b*c*x*y) :: ln(ab)+ln(cxy)
a b c x y :: ln(a-b)+ln(b-c)+ln(c-x)+ln(x-y) :: ln((a-b)(b-c)(c-x)(x+y))
n# :: abs(n-1000.5) :: 1000.5-n
n# :: abs(n-7.5)+abs(n-8.5) :: |2n-16|
n# :: n^2 :: |n^2-0.1|+0.1
n# :: (-1)^(n*(n-1)*(n-2)*(n-3)/8) :: 1
n# :: 2^n :: 2^|n|
x :: sqrt(x^2)/x :: 1
x :: (x^2)^(1/6) :: x^(1/3)
x :: x^(2/6) :: (x^2)^(1/6)
x+ :: x^(1/3) :: x^0.33
x+ :: 1 :: x^1e-18
x+ :: 1 :: 1+1/(x+1e25)
x+ :: ln(x) :: ln(x+1e-40)
x+ :: 50000+ln(x) :: 50000+log10(x)
x+ :: 1e30+ln(x) :: 1e30+ln(2x)
"""

ROUNDED = """
b :: b*ln(1.1) :: 0.0953b
b :: b*ln(1.1) :: 0.09531b
b :: b*ln(1.1) :: 9.53e-2b
b :: b*ln(1.1) :: 9.53b/100
b :: b*ln(1.1) :: b/10.5
b :: b*ln(1.1) :: 0.0953101798b
b :: b*ln(1.1) :: 0.09531017980432486b
k+ :: ln(2)/k :: 0.693/k
x :: exp(x) :: 2.718^x
x :: exp(x) :: 2.718281828459045^x
x :: exp(x) :: 2.71828182845904523536028747^x
b :: 100*(exp(b)-1) :: 100(2.72^b-1)
x :: exp(0.1*x) :: 1.105^x
x+ :: x^(1/3) :: x^0.333
x :: x/3 :: 0.3333x
x :: 2*x/3 :: 0.667x
x+ :: log2(x) :: 1.4427ln x
x+ :: log10(x) :: ln(x)/2.303
x+ :: ln(5*x^3) :: 1.609+3ln x
x :: exp(2+0.3*x) :: 7.389*1.35^x
x :: exp(2+0.3*x) :: 7.39exp(0.3x)
x+ :: exp(2.555)*x^0.496 :: 12.87x^0.496
x :: exp(10)*x :: 22026x
x y :: x*ln(2)+y*ln(3)+ln(5) :: 0.693x+1.099y+1.61
b :: b*ln(1.1) :: 0.0953b*1.00
b :: abs(b-20)*ln(2) :: 0.693|b-20|
:: ln(8) :: 2.079
:: pi :: 3.14159265358979
"""

NOT_ROUNDED = """
b :: b*ln(1.1) :: 0.095b
b :: b*ln(1.1) :: 0.0954b
b :: b*ln(1.1) :: 0.0953b+1e-9
b :: b*ln(1.1) :: 0.0953|b|
b+ :: (500-b)*ln(2) :: 0.693|b-500|
b :: 2*b/3 :: 0.666b
x :: exp(x) :: 2.7^x
x :: x :: 1.001x
b :: b*ln(1.01) :: b/100
x :: x :: x+0.000100
x :: 100*(exp(x)-1) :: 100(e^x-1)+1e-9
x :: exp(2+0.3*x) :: 7.389*1.36^x
"""


def rows(table):
    return table.strip().splitlines()


def mark(row):
    declared, key, response = (cell.strip() for cell in row.split("::"))
    kinds = {"": "real", "+": "positive", "-": "negative", "#": "integer"}
    variables = {
        name: kinds[domain] if domain in kinds else json.loads(domain)
        for name, domain in re.findall(r"([a-z])(\S*)", declared)
    }
    return prepare({"key": key, "variables": variables}).mark(response)


@pytest.mark.parametrize("row", rows(EQUAL))
def test_true_identities_are_correct(row):
    assert mark(row).verdict == "correct"


@pytest.mark.parametrize("row", rows(DIFFERENT) + rows(NOT_ROUNDED))
def test_near_misses_are_incorrect(row):
    assert mark(row).verdict == "incorrect"


@pytest.mark.parametrize("row", rows(ROUNDED))
def test_rounded_constants_are_partial(row):
    result = mark(row)
    assert (result.verdict, result.diagnosis) == ("partial", "rounded-constant")


@pytest.mark.parametrize(
    ("tolerance", "response", "verdict"),
    [
        (0.001, "0.0953b", "correct"),
        (0.001, "0.0954b", "correct"),
        (0.01, "0.095b", "correct"),
        (0.00001, "0.0953b", "partial"),
        (0.001, "0.095b", "incorrect"),
        (0.001, "0.0953b + 0.001", "incorrect"),
    ],
)
def test_a_tolerance_admits_the_constants_that_meet_it(tolerance, response, verdict):
    key = prepare({"key": "b*ln(1.1)", "variables": {"b": "real"}, "tolerance": tolerance})
    assert key.mark(response).verdict == verdict


def test_feedback_says_why_a_rule_fails_on_the_domain():
    message = mark("x :: ln(x^2) :: 2 ln x").message
    assert "log of a negative number" in message
    assert "x can be negative" in message


def test_what_cannot_be_told_is_undecided_and_has_no_score():
    result = mark("x :: ln(1 + exp(-1e6 - x^2)) :: exp(-1e6 - x^2)")
    assert (result.verdict, result.score) == ("undecided", None)


def test_threads_that_share_keys_get_the_same_results():
    key = prepare({"key": "abs(x - 3) + ln(x)", "variables": {"x": "positive"}})
    responses = [
        "|3-x| + ln x",
        "|x-3| + ln x + 1e-60",
        "x - 3 + ln x",
        "sqrt((x-3)^2) + ln(x e^1e-30) - 1e-30",
    ] * 10
    with ThreadPoolExecutor(8) as pool:
        verdicts = [result.verdict for result in pool.map(key.mark, responses)]
    assert verdicts == ["correct", "incorrect", "incorrect", "correct"] * 10
