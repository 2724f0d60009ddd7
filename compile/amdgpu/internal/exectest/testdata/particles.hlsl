// Constant and structured buffers with their different packing, and a counter.
cbuffer Step : register(b0) {
  float3 gravity;
  float dt;
  float2 bounds[2];
  uint count;
};

struct Particle {
  float3 position;
  uint id;
  float3 velocity;
};

RWStructuredBuffer<uint> escaped : register(u1);
RWStructuredBuffer<Particle> particles : register(u0);

[numthreads(16, 1, 1)]
void main(uint i : SV_DispatchThreadID) {
  if (i >= count)
    return;
  Particle p = particles[i];
  p.velocity += gravity * dt;
  p.position += p.velocity * dt;
  particles[i] = p;
  if (any(p.position.xy < bounds[0]) || any(p.position.xy > bounds[1]))
    escaped[escaped.IncrementCounter()] = 1;
}
