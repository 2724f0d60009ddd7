#include "expect.hlsli"

template <typename T> T twice(T x) { return x + x; }
template <> bool twice<bool>(bool x) { return !x; }
template <typename T, int N> T total(vector<T, N> v) { return dot(v, (vector<T, N>)1); }
template <typename T, int N> int count(T values[N]) { return N; }
template <typename To, typename From> To as(From x) { return (To)x; }

template <int N> struct Factorial { static const int value = N * Factorial<N - 1>::value; };
template <> struct Factorial<0> { static const int value = 1; };

template <typename T, uint N = 2> struct Table { static const int value = 0; };
template <uint N> struct Table<int, N> { static const int value = 1; };
template <> struct Table<int>;
template <> struct Table<int, 1 + 1> { static const int value = 2; };
template <> struct Table<vector<float, 2>, Table<int>::value> { static const int value = 3; };

template <typename A, typename B> struct Same { static const bool value = false; };
template <typename A> struct Same<A, A> { static const bool value = true; };
template <bool B, typename T = void> struct EnableIf {};
template <typename T> struct EnableIf<true, T> { using type = T; };
template <typename T> typename EnableIf<Same<T, float>::value, int>::type pick(T x) { return 1; }
template <typename T> typename EnableIf<!Same<T, float>::value, int>::type pick(T x) { return 2; }

template <typename T, uint Size = 4> struct Stack {
  T items[Size];
  uint size;
  void push(T item) { items[size++] = item; }
  T pop();
  template <typename U> U top();
  static const T primes[2];
  T operator[](uint i) { return items[i]; }
  void neverUsed() { items.noSuchMember(); }
};
template <typename T, uint Size> T Stack<T, Size>::pop() { return items[--size]; }
template <typename Item, uint N> template <typename V> V Stack<Item, N>::top() { return (V)(Item)items[size - 1]; }
template <typename T, uint Size> const static T Stack<T, Size>::primes[2] = {(T)2, (T)3};
template <typename T> using Two = Stack<T, 2>;

struct Complex {
  float re, im;
  Complex operator*(Complex other) {
    Complex product = {re * other.re - im * other.im, re * other.im + im * other.re};
    return product;
  }
  Complex operator+(Complex other) {
    Complex sum = {re + other.re, im + other.im};
    return sum;
  }
  bool operator==(Complex other) { return re == other.re && im == other.im; }
  float operator()(float t) { return re + im * t; }
};

template <typename Buffer> uint first(Buffer b) { return b.template Load<uint>(0); }

struct Keep {
  static Keep make() { return (Keep)0; }
  int apply(int x) { return x; }
};
struct Negate {
  int apply(int x) { return -x; }
};
template <typename F> int mapped(int x, F f = Keep::make()) { return f.apply(x); }
template <typename F> struct Mapper {
  static int mapped(int x, F f = F::make()) { return f.apply(x); }
};

template <typename T, int Scale = 10> T scaled(T x, int offset = 4);
template <typename T> int lanes(vector<T, 2> v);
template <typename T> int lanes(vector<T, 3> v);
int early() { return scaled(1 + Z) + lanes(int2(0, 0)) * 100; }
template <typename U, int S> U scaled(U x, int offset) { return x * S + offset; }
template <typename T> int lanes(vector<T, 3> v) { return 3; }
template <typename T> int lanes(vector<T, 2> v) { return 2; }

template <typename T> int lanes(vector<T, 2> v);

template <typename A, typename B> A doubled(A a, B b);
int three() { return doubled(0, 1.5f + Z); }
template <typename B, typename A> B doubled(B b, A a) { return (A)a * 2; }

void test() {
  EXPECT(twice(3 + Z) == 6 && twice(1.5) == 3 && !twice(Z == 0) && twice<int>(2.9) == 4);
  EXPECT(total(int3(1, 2, 3) + Z) == 6);
  float five[5];
  EXPECT(count(five) == 5 && as<int>(2.5 + Z) == 2);
  int sized[Factorial<3>::value];
  EXPECT(count(sized) == 6);
  EXPECT(Table<float>::value == 0 && Table<int, 3>::value == 1 && Table<int, 2u>::value == 2 && Table<float2>::value == 3);
  EXPECT(pick(1.0f) == 1 && pick(1u) == 2);
  EXPECT(Same<vector<float, 2>, float2>::value && !Same<int, uint>::value);

  Stack<float> stack = (Stack<float>)0;
  stack.push(1.5);
  stack.push(2.5 + Z);
  EXPECT(stack.top<int>() == 2 && stack[0] == 1.5 && stack.pop() == 2.5 && stack.size == 1);
  EXPECT(Stack<float>::primes[1 + Z] == 3);
  Two<Stack<int, 1> > nested = (Two<Stack<int, 1> >)0;
  EXPECT(sizeof(nested) == 20);

  Complex i = {0, 1 + Z}, minusTwo = {-2, 0};
  EXPECT(twice(i * i) == minusTwo && i(3) == 3);
  Negate negate;
  EXPECT(mapped(2 + Z, negate) == -2 && mapped<Keep>(3 + Z) == 3);
  EXPECT(Mapper<Negate>::mapped(2 + Z, negate) == -2 && Mapper<Keep>::mapped(3 + Z) == 3);
  EXPECT(early() == 214 && scaled(2.0f + Z) == 24 && lanes(int3(0, 0, 0)) == 3);
  EXPECT(three() == 3 && lanes(float2(0, 0)) == 2);
  scratch.Store(0, 42);
  EXPECT(first(scratch) == 42);
}
