// Which nodes the CPU's kernels take. Where they would be slower, TensorFlow's kernel stays. The
// thresholds come from `python -m benchmarks.engine`.
#include "backend.h"
#include "kernels/panels.h"

namespace tflibs::engine::cpu {
namespace {

// A vector has the elements of just one row.
bool SuitsRows(Size length, Size count) { return length >= 16 || count <= 256; }

class Support {
 public:
  Support(const Graph& graph, const Node& node) : graph_(graph), node_(node) {}

  // These only move elements, of any type.
  bool operator()(const Call&) const { return true; }
  bool operator()(const View&) const { return true; }
  bool operator()(const Concat&) const { return true; }
  bool operator()(const Split&) const { return true; }
  bool operator()(const Pad&) const { return true; }
  bool operator()(const Gather&) const { return true; }

  // Beyond the caches, TensorFlow's blocks are quicker at moving the innermost axis.
  bool operator()(const StridedCopy& copy) const {
    return node_.source->type != "Transpose" || copy.strides.back() == 1 ||
           output().shape.elements() * InfoOf(output().type).bytes <= 2 << 20;
  }

  bool operator()(const FusedKernel&) const { return HasKernelForType(); }
  bool operator()(const Attention&) const { return HasKernelForType(); }

  bool operator()(const Primitive& primitive) const {
    return HasKernelForType() &&
           (!primitive.row || SuitsRows(primitive.row, output().shape.elements()));
  }

  // TensorFlow has loops of its own for a matrix times a vector.
  bool operator()(const Gemm& gemm) const {
    if (!HasKernelForType()) return false;
    Size rows = gemm.rows.size, columns = gemm.columns.size;
    for (const auto& loop : gemm.batch) {
      if (!loop.b) rows *= loop.size;
      if (!loop.a) columns *= loop.size;
    }
    const bool packs = input(1).constant && gemm.has_one_b();
    if (gemm.rows.size == 1 && !packs && SuitsOneRow(gemm.depth, gemm.columns)) return true;
    const bool packs_for_one_row = rows == 1 && !input(1).constant;
    const bool mostly_padding = columns == 1 || (columns < 16 && gemm.depth.size > 16384);
    // Calling its kernel takes as long as this much work.
    return (!packs_for_one_row && !mostly_padding) ||
           output().shape.elements() <= 4096 / gemm.depth.size;
  }

  bool operator()(const Convolution& convolution) const {
    const Window& window = convolution.window;
    // Only constant filters that keep the number of channels have a depthwise kernel. As a product,
    // each channel would be a group with too few columns.
    const bool has_thin_groups =
        node_.source->type == "DepthwiseConv2dNative" && window.channels > 1 &&
        (!input(1).constant || convolution.output_channels != window.channels);
    const bool is_matrix_times_vector = input(1).shape.elements() == window.channels &&
                                        input(1).shape[3] == 1 && input(0).shape.elements() > 4096;
    return HasKernelForType() && !has_thin_groups && !is_matrix_times_vector;
  }

  // TensorFlow's kernel holds only a few images' patches at once.
  bool operator()(const Col2Im& col2im) const {
    return HasKernelForType() &&
           (col2im.window.images == 1 || input(0).shape.elements() <= 8 << 20);
  }

  // Each pixel costs a call, which few channels do not repay.
  bool operator()(const Pool& pool) const { return SuitsPool(pool.window.channels); }

  // TensorFlow's kernel for these is quicker than its pooling.
  bool operator()(const Reduction& reduction) const {
    return SuitsPool(reduction.inner) &&
           (reduction.inner >= 64 || input(0).shape.elements() <= 8192);
  }

 private:
  const Value& input(int index) const { return graph_[node_.inputs[index]]; }
  const Value& output() const { return graph_[node_.outputs[0]]; }

  bool SuitsPool(Size channels) const {
    return HasKernelForType() && (channels >= 16 || input(0).shape.elements() <= 1024);
  }

  // The microkernels compute on float alone.
  bool HasKernelForType() const {
    const auto is_float = [&](ValueId value) { return graph_[value].type == ElementType::kFloat; };
    return is_float(node_.outputs[0]) &&
           std::all_of(node_.inputs.begin(), node_.inputs.end(), is_float);
  }

  const Graph& graph_;
  const Node& node_;
};

bool Supports(const Graph& graph, const Node& node) { return node.Visit(Support(graph, node)); }

}  // namespace

const Capabilities kCapabilities{Supports, SuitsRows, /*has_strided_gemm=*/true,
                                 /*has_epilogues=*/true};

}  // namespace tflibs::engine::cpu
