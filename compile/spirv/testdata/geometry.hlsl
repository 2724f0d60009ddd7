// profile: gs_6_0
// want: OpExecutionMode %main InputLinesAdjacency
// want: OpExecutionMode %main Invocations 2
// want: OpEndPrimitive
struct Vertex { float4 position : SV_Position; float2 clip : SV_ClipDistance; float3 color : COLOR; };

[maxvertexcount(4)] [instance(2)]
void main(lineadj Vertex corners[4], uint instance : SV_GSInstanceID, inout TriangleStream<Vertex> stream) {
    for (uint i = instance; i < 4; i++)
        stream.Append(corners[i]);
    stream.RestartStrip();
}
