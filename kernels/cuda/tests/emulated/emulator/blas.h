// cuBLASLt: computes a product from its descriptors alone, as cublasLt.h defines them.
#pragma once

#include "state.h"

constexpr size_t BLAS_WORKSPACE = 1000;

// Column-major.
struct Layout {
    int type;
    int64_t rows, columns, leading;
    int32_t batch = 1;
    int64_t batch_stride = 0;

    size_t size() const { return type == 0 ? 4 : 8; }
    size_t bytes() const { return size() * ((batch - 1) * batch_stride + (columns - 1) * leading + rows); }
    size_t at(int64_t matrix, int64_t row, int64_t column, bool transposed) const {
        return matrix * batch_stride + (transposed ? column + row * leading : row + column * leading);
    }
};

struct Operation {
    int compute, scale_type;
    int32_t transposes_a = 0, transposes_b = 0;
    uint32_t epilogue = 1;
    void* bias = nullptr;
};

struct Heuristic {
    uint64_t algorithm[8];
    size_t workspace_bytes;
    int state;
};

template <class T> int set_attribute(T& attribute, const void* value, size_t size) {
    REQUIRE(size == sizeof(T));
    return memcpy(&attribute, value, size), 0;
}

// Gives k.
inline int64_t require_product(const Operation& op, const Layout& a, const Layout& b, const Layout& c, const Layout& d) {
    const int64_t k = op.transposes_a ? a.rows : a.columns;
    REQUIRE((op.transposes_a ? a.columns : a.rows) == d.rows && (op.transposes_b ? b.rows : b.columns) == d.columns);
    REQUIRE((op.transposes_b ? b.columns : b.rows) == k && &c == &d);
    REQUIRE(a.batch == d.batch && b.batch == d.batch && (d.batch == 1 || d.batch_stride >= d.leading * d.columns));
    REQUIRE(a.type == d.type && b.type == d.type && op.scale_type == d.type);
    REQUIRE(d.type == 1 ? op.compute == 70 : d.type == 0 && (op.compute == 68 || op.compute == 74 || op.compute == 77));
    REQUIRE(op.epilogue == 1 || (op.epilogue == 4 && op.bias));
    return k;
}

extern "C" {
int cublasLtCreate(Context** handle) { return *handle = &uncaptured(), 0; }
int cublasLtDestroy(Context* handle) { return uncaptured(handle), 0; }
int cublasLtMatmulDescCreate(Operation** op, int compute, int scale_type) { return *op = new Operation{compute, scale_type}, 0; }
int cublasLtMatmulDescDestroy(Operation* op) { return delete op, 0; }

int cublasLtMatmulDescSetAttribute(Operation* op, int attribute, const void* value, size_t size) {
    switch (attribute) {
        case 3: return set_attribute(op->transposes_a, value, size);
        case 4: return set_attribute(op->transposes_b, value, size);
        case 7: return set_attribute(op->epilogue, value, size);
        case 8: return set_attribute(op->bias, value, size);
        default: abort();
    }
}

int cublasLtMatrixLayoutCreate(Layout** layout, int type, int64_t rows, int64_t columns, int64_t leading) {
    REQUIRE(rows > 0 && columns > 0 && leading >= rows);
    return *layout = new Layout{type, rows, columns, leading}, 0;
}

int cublasLtMatrixLayoutDestroy(Layout* layout) { return delete layout, 0; }

int cublasLtMatrixLayoutSetAttribute(Layout* layout, int attribute, const void* value, size_t size) {
    REQUIRE(attribute == 5 || attribute == 6);
    return attribute == 5 ? set_attribute(layout->batch, value, size) : set_attribute(layout->batch_stride, value, size);
}

int cublasLtMatmulPreferenceCreate(uint64_t** workspace_limit) { return *workspace_limit = new uint64_t(0), 0; }
int cublasLtMatmulPreferenceDestroy(uint64_t* workspace_limit) { return delete workspace_limit, 0; }

int cublasLtMatmulPreferenceSetAttribute(uint64_t* workspace_limit, int attribute, const void* value, size_t size) {
    REQUIRE(attribute == 1);
    return set_attribute(*workspace_limit, value, size);
}

int cublasLtMatmulAlgoGetHeuristic(Context* handle, Operation* op, Layout* a, Layout* b, Layout* c, Layout* d,
                                   uint64_t* workspace_limit, int wanted, Heuristic* results, int* found) {
    uncaptured(handle), require_product(*op, *a, *b, *c, *d);
    REQUIRE(wanted > 0 && *workspace_limit >= BLAS_WORKSPACE);
    *results = {{42}, BLAS_WORKSPACE, 0};
    return *found = !fails("cublasLtMatmulAlgoGetHeuristic"), 0;
}

int cublasLtMatmul(Context* handle, Operation* operation, void* alpha, void* A, Layout* of_a, void* B, Layout* of_b, void* beta,
                   void* C, Layout* of_c, void* D, Layout* of_d, uint64_t* algorithm, void* workspace, size_t bytes, Context* stream) {
    const int64_t k = require_product(*operation, *of_a, *of_b, *of_c, *of_d);
    const Operation op = *operation;
    const Layout a = *of_a, b = *of_b, d = *of_d;
    const size_t size = d.size();
    REQUIRE(handle == stream && *algorithm == 42 && bytes >= BLAS_WORKSPACE && C == D && D != A && D != B);
    REQUIRE((Numbers{alpha, size}.get(0) == 1 && Numbers{beta, size}.get(0) == 0));
    fails("compute type " + std::to_string(op.compute)), fails("epilogue " + std::to_string(op.epilogue));
    const double error = fails("cublasLtMatmul");
    uncaptured(stream).queue.push_back([=] {
        require_operand(*stream, A, a.bytes()), require_operand(*stream, B, b.bytes()), require_operand(*stream, D, d.bytes());
        require_operand(*stream, workspace, bytes), require_operand(*stream, op.bias, op.epilogue == 4 ? d.rows * size : 0);
        memset(workspace, 0xff, bytes);
        const Numbers left{A, size}, right{B, size}, bias{op.bias, size}, results{D, size};
        for (int64_t i = 0; i < d.batch * d.rows * d.columns; i++) {
            const int64_t row = i % d.rows, column = i / d.rows % d.columns, matrix = i / d.rows / d.columns;
            double sum = error + (op.epilogue == 4 ? bias.get(row) : 0);
            for (int64_t p = 0; p < k; p++) {
                sum += left.get(a.at(matrix, row, p, op.transposes_a)) * right.get(b.at(matrix, p, column, op.transposes_b));
            }
            results.set(d.at(matrix, row, column, false), sum);
        }
    });
    return 0;
}
}
