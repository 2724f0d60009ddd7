#include "expect.hlsli"

static int calls;
bool touch(bool result) {
  calls++;
  return result;
}

int classify(int n) {
  int score = 0;
  switch (n) {
  case 0:
    score += 1;
  case 1:
  case 2:
    score += 10;
    break;
  default:
    score += 100;
  case 3: {
    int extra = 1000;
    return score + extra;
  }
  case -1:
    if (n < 0)
      break;
    score = -1;
  }
  return score;
}

int firstSquareOver(int n) {
  for (int i = 0;; i++)
    for (int j = 0; j <= i; j++)
      if (i == j && i * j > n)
        return i;
}

void test() {
  EXPECT(classify(Z) == 11 && classify(2 + Z) == 10 && classify(3 + Z) == 1000);
  EXPECT(classify(9 + Z) == 1100 && classify(Z - 1) == 0);
  EXPECT(firstSquareOver(17 + Z) == 5);

  bool no = Z != 0;
  EXPECT(!(no && touch(true)) && (!no || touch(true)) && calls == 0);
  EXPECT((no ? touch(false) : touch(true)) && calls == 1);

  int sum = 0;
  for (int i = 0; i < 10 + Z; i++) {
    switch (i % 3) {
    case 0:
      continue;
    case 1:
      break;
    }
    if (i > 7)
      break;
    sum += i;
  }
  EXPECT(sum == 19);

  int n = 3 + Z;
  do {
    if (n == 2)
      continue;
    sum++;
  } while (--n > 0 && touch(true));
  EXPECT(sum == 21 && calls == 3);
  while (int left = 2 - n++)
    sum += left;
  EXPECT(sum == 24);
  do {
    sum = 1;
    break;
  } while (true);

  [unroll] for (int i = 0; i < 3; i++)
    [flatten] if (i != Z)
      sum *= i + 1;
  EXPECT(sum == 6);
  if (int half_ = sum / 2)
    sum = half_;
  else if (no)
    sum = 0;
  EXPECT(sum == 3);
}
