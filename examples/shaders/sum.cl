// Each workgroup adds up its part of `numbers`.
kernel void sum(global const float *numbers, global float *sums, local float *partial) {
    uint id = get_local_id(0);
    partial[id] = numbers[get_global_id(0)];
    for (uint stride = get_local_size(0) / 2; stride > 0; stride /= 2) {
        barrier(CLK_LOCAL_MEM_FENCE);
        if (id < stride)
            partial[id] += partial[id + stride];
    }
    if (id == 0)
        sums[get_group_id(0)] = partial[0];
}
