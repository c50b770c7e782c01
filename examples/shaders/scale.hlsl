// Doubles each number of a buffer.
RWStructuredBuffer<float> numbers;

float twice(float x) {
    float factor = 1 + 1;
    return x * factor;
}

[numthreads(64, 1, 1)]
void main(uint3 id : SV_DispatchThreadID) {
    numbers[id.x] = twice(numbers[id.x]);
}
