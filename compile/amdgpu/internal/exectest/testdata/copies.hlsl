// A copy too large for the registers.
struct Record { uint first; uint3 rows[200]; uint last; };
RWStructuredBuffer<Record> records;

[numthreads(2, 1, 1)]
void main(uint i : SV_GroupIndex)
{
    records[i + 2] = records[i];
}
